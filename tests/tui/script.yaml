# What the pretend seats say about sample_decisions/data-storage.md. Written by a model for the tests; no seat said it.
# `against` and `moved_by` give the first words of a claim, since its id depends on who sits.
performance:
  positions:
    headline: Only a column store holds 200 ms at 100M events a day.
    ranking: [C, A, B]
    reason: It is the one option with room to spare at the two-year load.
    arguments:
      - {text: A dashboard reads 4 of 60 columns; ClickHouse scans only those., quote: Dashboard queries answer in under 200 ms}
      - {text: Two years of events is about 40 billion rows., quote: 100M a day within two years}
    concerns:
      - {option: A, text: JSONB scans pass 200 ms at about 500M rows.}
  challenge:
    headline: Rollups answer yesterday's questions, not new ones.
    against: Hourly rollups
    challenge: Every new dashboard would need a new rollup and a backfill.
    doubt: If the queries are few and fixed, rollups would do.
  respond: {headline: The scan figures stand; I concede the joins are weaker., ranking: [C, A, B], response: Sorted by tenant and time it reads under 1% of the rows., reason: Nothing else meets the latency bound.}
  ballot: {headline: "Managed or not, it is still the column store.", ranking: [C, H1, A, B], reason: Two stores double the ways to be slow., check: Fine for reads but it adds a copy that can lag.}
cost:
  positions:
    headline: Stay on the database that we already pay for.
    ranking: [A, C, B]
    reason: No new licence, cluster or training.
    arguments:
      - {text: One larger instance covers launch for about $900 a month., quote: Infrastructure costs at most $5K a month}
      - {text: Hourly rollups keep the dashboards off the raw events.}
    concerns:
      - {option: B, text: Sharded MongoDB needs nine nodes before it scales., quote: MongoDB needs nine nodes}
  challenge:
    headline: The two-year load is a forecast, and we would pay for it now.
    against: Two years of events
    challenge: Most of those rows could go to object storage after 90 days.
    doubt: Storage at ten times the load may pass the budget.
  respond: {headline: "I change my vote: the bill at 100M a day decides it.", ranking: [C, A, B], moved_by: Columns compress, response: Rollups do need backfills and replicas pass $5K in year two., gives_up: true, reason: Ten times less disk keeps year two under budget.}
  ballot: {headline: One store is cheaper than two at every load., ranking: [C, A, H1, B], reason: About $2.4K a month at the two-year load., check: It pays for both databases.}
maintainability:
  positions:
    headline: Nobody here can run ClickHouse at 3 a.m.
    ranking: [A, B, C]
    reason: The team can already debug it.
    arguments:
      - {text: Backups and failover are already rehearsed on PostgreSQL., quote: The team knows PostgreSQL}
    concerns:
      - {option: C, text: The team is new to it., quote: has not used ClickHouse, breaks: K4}
  challenge:
    headline: A benchmark is not an on-call rota.
    against: Columns compress
    challenge: That holds only with a sort key that a new team may get wrong.
    doubt: A managed service would take most of the night work.
  respond: {headline: Still PostgreSQL until someone owns the pager., ranking: [A, C, B], response: Partitioning is routine and we have done it twice., reason: An outage that we cannot debug costs more than a slow chart.}
  ballot: {headline: Start on PostgreSQL and move when the numbers say so., ranking: [A, H1, C, B], reason: Nobody owns the new system yet., check: A fair second choice since it buys time to learn.}
scalability:
  positions:
    headline: Choose for the second year; moving 40 billion rows later is the real cost.
    ranking: [C, B, A]
    reason: It grows by adding nodes.
    arguments:
      - {text: Columns compress about tenfold so two years fit in 4 TB., quote: 100M a day within two years}
    concerns:
      - {option: A, text: One writer tops out and sharding by hand follows.}
  challenge:
    headline: Familiar today is not familiar once it is sharded.
    against: Backups and failover
    challenge: None of that rehearsal carries over to eight shards.
    doubt: Growth may come later than the forecast.
  respond: {headline: Sharding PostgreSQL is the harder system to operate., ranking: [C, A, B], response: A wrong sort key is a rebuild over one weekend because the raw events are kept., reason: One move now beats a forced one later.}
  ballot: {headline: The hybrid only postpones the move., ranking: [C, H1, A, B], reason: It is the only option that needs no second migration., check: The migration still comes and at a worse time.}
facilitator:
  frame:
    headline: Three ways to store the events, and two things that nobody has said.
    options: [{name: PostgreSQL with JSONB, detail: What we run today.}, {name: MongoDB, detail: A document store.}, {name: ClickHouse, detail: A column store.}]
    criteria: [Query speed, Cost, Ease of running]
    gaps: ["How many events a day?", "Who is on call for it?"]
  survey:
    headline: "All rule out B. Open: can this team run a column store?"
    agreement: [MongoDB fits the queries worst.]
    conflict: [Whether rollups can hold 200 ms in the second year.]
    assumptions: [The forecast of 100M events a day comes true.]
  bridge:
    headline: Speed is settled; who runs it is not.
    agreement: [PostgreSQL alone will not hold the two-year load.]
    disagreements: [Whether to learn a new system now or later.]
    hybrids:
      - name: PostgreSQL now, ClickHouse later
        combines: Launch on A and copy events to C from month six.
        gains: [{text: The launch waits for no new system.}]
        costs: [{text: Two stores for a year.}]
  synthesis:
    headline: ClickHouse, as a managed service, with an owner named first.
    rationale: Only ClickHouse meets the 200 ms bound and the budget at the two-year load. The objection that stands is that nobody has run it, so buy it as a managed service and name an owner before launch.
    confidence: medium
    evidence_quality: moderate
    risk: medium
    guidance: [Load a month of real events and time the five main dashboards., Name an owner and a deputy.]
    metrics: [Dashboard p95 under 200 ms.]
    triggers: [The bill passes $4K a month.]
advocate:
  attack:
    headline: The whole case rests on one growth forecast.
    concerns: [{text: If growth stalls at 10M a day we run a second database for nothing.}]
