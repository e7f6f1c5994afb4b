framing:
  question: What should power search in our parts marketplace?
  context: >-
    Search is slow and misses typos. The hosted engine gave the most relevant results in the trial, and its quote is
    well within budget.
  constraints:
    - Buyers can filter and sort by their own price
    - Search costs at most $5,000 a month
    - Results arrive within 300 ms
  options:
    - name: PostgreSQL full text
      detail: Tune the database that we have, and add no new system.
    - name: Hosted search engine
      detail: Push records to a vendor that handles ranking, typos and scaling.
    - name: OpenSearch
      detail: Run a small cluster ourselves.
  criteria: [Relevance, Cost, Effort to run]
dossiers:
  security: >-
    Data handling review. Each of our 400 buying organisations has its own negotiated price for every part, and must
    never see another's. The hosted engine enforces access for whole records only: anyone who can match a record can
    read all its fields. It is therefore approved on condition that no record holds prices for more than one
    organisation. OpenSearch has field-level rules, and we verified that one record can safely hold all the prices.
    PostgreSQL's row policies are adequate too. The vendor's audit report is clean, and it encrypts data at rest.
    Self-run search clusters are a common source of leaks when exposed, so ours would have to stay on the private
    network. Part descriptions are public, and search terms are not considered sensitive.
  performance: >-
    Search trial, using list prices and the whole catalogue of 500,000 parts. The hosted engine put the wanted part
    first for 91% of queries, OpenSearch for 86% and PostgreSQL for 74%. At the 95th percentile they answered in 30,
    70 and 240 ms. A follow-up added negotiated prices to the two systems that we can run ourselves. Sorting by them
    took OpenSearch to 110 ms, and PostgreSQL to 1,900 ms after a week of tuning. Common queries match over 50,000
    parts, so sorting or filtering outside the engine took several seconds and was abandoned. We serve about two
    million searches a month, mostly in working hours. A full reindex took under an hour on each system. One query
    in seven contains a typing mistake.
  simplicity: >-
    Buying notes. The hosted engine's quote is $200 a month: $0.40 for each thousand records, with searches
    included. Volume discounts stop at 50%. Integration took three days, and the merchandising team can adjust
    ranking without an engineer. OpenSearch on three nodes, sized for all our data and prices, costs $2,400 a month;
    it needs six weeks to set up and about two days a month of care. One engineer has run it before and remembers a
    painful upgrade. PostgreSQL costs nothing extra and is what the team would pick for ease of debugging. In the
    last buyer survey, poor search was the top complaint, ahead of delivery times. The existing search code is 3,000
    lines, and any of the three would let us delete most of it.
right: C
tempting: B
why: >-
  The hosted engine needs a record for each part and organisation, 200 million, which costs at least $40,000 a
  month. PostgreSQL takes 1,900 ms with buyers' prices. OpenSearch meets every limit.
