# What the pretend seats say about sample_decisions/data-storage.md. Written by a model for the tests; no seat said it.
# Replies are as long as a strong model's, so that a picture shows what a room would see.
# `against` and `moved_by` give the first words of a claim, since its id depends on who sits.
performance:
  positions:
    headline: Only a column store keeps dashboards under 200 ms at 100 million events a day.
    ranking: [C, A, B]
    reason: It is the one option with room to spare at the two-year load. The other two meet the latency bound at launch and lose it within the first year, just as people come to rely on the dashboards.
    arguments:
      - point: A dashboard reads 4 of 60 columns, and ClickHouse scans only those
        text: A dashboard reads 4 of 60 columns, and ClickHouse scans only those. A row store must fetch each whole event from disk to add up one field, so the same chart costs it some fifteen times the reading, and no index helps an aggregate over a month.
        quote: Dashboard queries answer in under 200 ms
      - point: Two years of events is about 40 billion rows
        text: Two years of events is about 40 billion rows if growth is steady. Reports must cover the whole history, so the size that matters is that of the last day of the second year, and not that of the launch.
        quote: 100M a day within two years
    concerns:
      - option: A
        point: JSONB scans pass 200 ms at about 500 million rows
        text: JSONB scans pass 200 ms at about 500 million rows, which we reach in the second month. Each document has to be unpacked to read one key, and the planner keeps no statistics on what is inside it.
  challenge:
    headline: Rollups answer yesterday's questions; analysts are paid to ask tomorrow's ones.
    against: Hourly rollups
    point: Each new dashboard needs its own rollup and days of backfill
    challenge: Every new dashboard would need a new rollup and a backfill. At billions of rows that takes days, on the same machine that takes in the events, and funnels or distinct users cannot be added up from hourly totals at all.
    doubt: If the queries are few and fixed, rollups would do. Nobody has listed the dashboards, so I am assuming that they keep changing.
  respond:
    headline: The scan figures stand. I concede that joins are weaker, but we need few of them.
    ranking: [C, A, B]
    response: Sorted by tenant and time, a query reads under 1% of the rows. Moving old events to object storage would shrink the table, but reports on the whole history must still read them.
    reason: Nothing else meets the latency bound in the second year without deciding every question in advance.
  ballot:
    headline: Managed or not, it is still the column store; two stores are two ways to be slow.
    ranking: [C, H1, A, B]
    reason: Two stores double the ways to be slow, and the dashboards would run on the weaker one for the first six months.
    check: Fine for reads, but it adds a copy that can lag behind
cost:
  positions:
    headline: Stay on the database that we already run, and pay for growth when growth comes.
    ranking: [A, C, B]
    reason: It needs no new licence, cluster or training. The launch load is a tenth of the forecast, and money that is spent on the forecast cannot be had back if it proves wrong.
    arguments:
      - point: One larger instance covers the launch for about $900 a month
        text: One larger instance covers the launch for about $900 a month, replica and backups included. That is under a fifth of the budget, and it leaves the rest for the day on which we know what the load really is.
        quote: Infrastructure costs at most $5K a month
      - point: Hourly rollups keep the dashboards off the raw events
        text: Hourly rollups keep the dashboards off the raw events. A chart then reads thousands of rows and not billions, so its speed no longer depends on how much history we keep.
    concerns:
      - option: B
        point: Sharded MongoDB needs nine nodes before it scales at all
        text: Sharded MongoDB needs nine nodes before it scales at all, counting two shards of three and the configuration servers. We would pay for them from the first day, and get aggregations no faster than we have now.
        quote: MongoDB needs nine nodes
  challenge:
    headline: The two-year load is only a forecast, and we would pay for it from the first day.
    against: Two years of events
    point: Most of those rows could go to object storage after 90 days
    challenge: Most of those rows could go to object storage after 90 days. The 200 ms bound is for dashboards, and a yearly report can take a minute, so the database need hold only a small part of the history.
    doubt: Storage at ten times the load may pass the budget. I priced the launch with care and the second year only roughly.
  respond:
    headline: "I change my vote: at 100 million events a day, the bill for disks decides it."
    ranking: [C, A, B]
    moved_by: Columns compress
    response: Rollups do need backfills, and the replicas pass $5K in year two. I had counted the rollups as free, and they are not once the raw events must be kept to rebuild them.
    gives_up: true
    reason: Ten times less disk keeps year two under budget, which outweighs the cheaper first six months.
  ballot:
    headline: One store is cheaper than two at every load, so the hybrid saves us no money.
    ranking: [C, A, H1, B]
    reason: It costs about $2.4K a month at the two-year load as a managed service, which is half of the budget.
    check: It pays for both databases for a year, and for the copy
maintainability:
  positions:
    headline: Nobody here can run ClickHouse at 3 a.m., and everybody here can run PostgreSQL.
    ranking: [A, B, C]
    reason: The team can already debug it. A slow chart is an annoyance, while an outage in a system that nobody understands loses events that cannot be collected again.
    arguments:
      - point: Backups and failover are already rehearsed on PostgreSQL
        text: Backups and failover are already rehearsed on PostgreSQL, and the alerts and runbooks exist. Any other choice starts all of that from nothing, in the same months in which the team must ship the product.
        quote: The team knows PostgreSQL
    concerns:
      - option: C
        point: The team is new to it, and would learn it during outages
        text: The team is new to it, and would learn it during outages. Its faults, such as too many parts or a stuck merge, look like nothing in PostgreSQL, and they first appear under load.
        quote: has not used ClickHouse
        breaks: K4
  challenge:
    headline: A benchmark is not an on-call rota; these figures assume that experts tuned it.
    against: Columns compress
    point: That holds only with a sort key that a new team may get wrong
    challenge: That holds only with a sort key that a new team may get wrong. The key is chosen on the first day, when we know least, and changing it means writing the whole table again.
    doubt: A managed service would take most of the night work. If one fits the budget, my objection shrinks to the design of the tables.
  respond:
    headline: Still PostgreSQL, until someone is named who will carry the pager for the other.
    ranking: [A, C, B]
    response: Partitioning is routine, and we have done it twice. Shards would be new to us, I grant, but they are at least a year away and the launch is not.
    reason: An outage that we cannot debug costs more than a slow chart, and nobody has offered to own the new system.
  ballot:
    headline: Start on PostgreSQL, and move when measured numbers say so, not when forecasts do.
    ranking: [A, H1, C, B]
    reason: Nobody owns the new system yet, and a managed service does not choose our sort keys or mend our queries.
    check: A fair second choice, since it buys six months to learn
scalability:
  positions:
    headline: Choose for the second year, since moving 40 billion rows later is the real cost.
    ranking: [C, B, A]
    reason: It grows by adding nodes, with no change to the application. Whatever we choose now will hold too much to move cheaply by the time that we find it wanting.
    arguments:
      - point: Columns compress about tenfold, so two years fit in 4 TB
        text: Columns compress about tenfold, so two years fit in 4 TB. The same events as JSONB take some 40 TB before indexes, and each replica and backup multiplies that again.
        quote: 100M a day within two years
    concerns:
      - option: A
        point: One writer tops out, and sharding by hand follows
        text: One writer tops out, and sharding by hand follows. Peaks run at several times the daily mean, and vacuum must keep up on the same disks that serve the dashboards.
  challenge:
    headline: What is familiar today will not be familiar once it is split over eight shards.
    against: Backups and failover
    point: None of that rehearsal carries over to eight shards
    challenge: None of that rehearsal carries over to eight shards. A restore must bring all of them to the same moment, and queries across them need a layer that the team has never run either.
    doubt: Growth may come later than the forecast. With three years in place of two, one machine might last until better choices exist.
  respond:
    headline: Sharded PostgreSQL is the harder system to operate, and that is where A ends up.
    ranking: [C, A, B]
    response: A wrong sort key is a rebuild over one weekend because the raw events are kept. We can try three keys on a month of real data before the launch.
    reason: One move now, while the table is empty, beats a forced one later under load.
  ballot:
    headline: The hybrid only postpones the move, to a time when there is far more data to move.
    ranking: [C, H1, A, B]
    reason: It is the only option that needs no second migration, and the only one whose cost grows slower than the data.
    check: The migration still comes, and at a worse time
facilitator:
  frame:
    headline: There are three ways to store the events, and two things that nobody has said.
    options:
      - {name: PostgreSQL with JSONB, detail: "What we run today, with each event as one document in a table that is partitioned by day."}
      - {name: MongoDB, detail: "A document store that spreads events over shards, and needs no schema to be agreed first."}
      - {name: ClickHouse, detail: "A column store that is built for sums over many rows, run by us or bought as a service."}
    criteria: [Query speed, Cost, Ease of running]
    gaps: ["How many events a day?", "Who is on call for it?"]
  vet:
    headline: The question is fairly put, and no serious option is missing from the three.
  survey:
    headline: "All four rule out MongoDB. What is open: can this team run a column store?"
    agreement: ["MongoDB fits the queries worst, and costs the most at the launch."]
    conflict: [Whether rollups on PostgreSQL can hold 200 ms in the second year.]
    assumptions: [The forecast of 100M events a day comes true.]
  bridge:
    headline: Speed and cost are settled in favour of ClickHouse; who would run it is not.
    agreement: [PostgreSQL alone will not hold the two-year load within the budget.]
    disagreements: ["Whether to learn a new system before the launch, or after it with real load to learn from."]
    hybrids:
      - name: PostgreSQL now, ClickHouse later
        combines: Launch on A, copy events to C from month six, and move each dashboard once its answers match.
        gains: [{point: The launch waits for no new system, text: "The launch waits for no new system, and the team learns ClickHouse on a copy that nobody depends on yet."}]
        costs: [{point: Two stores to run and to pay for during a year, text: "Two stores to run and to pay for during a year, with a copy between them that must be watched."}]
  synthesis:
    headline: ClickHouse, bought as a managed service, with an owner named before the launch.
    rationale: Only ClickHouse meets the 200 ms bound and the budget at the two-year load, since it reads only the columns that a chart needs and stores them in a tenth of the space. Rollups on PostgreSQL were given up once their backfills were counted. The objection that stands is that nobody has run it, so buy it as a managed service and name an owner before launch.
    confidence: medium
    evidence_quality: moderate
    risk: medium
    guidance: [Load a month of real events and time the five main dashboards., Name an owner and a deputy before any table is designed.]
    metrics: [Dashboard p95 stays under 200 ms as the history grows.]
    triggers: ["The bill passes $4K a month, or growth stalls below 20M events a day."]
advocate:
  attack:
    headline: The whole case rests on one growth forecast, which nobody at the table has checked.
    concerns:
      - point: If growth stalls we run a second database for nothing
        text: If growth stalls at 10M a day we run a second database for nothing. Every figure that favours it is taken at the two-year load, and at the launch load PostgreSQL meets each constraint.
