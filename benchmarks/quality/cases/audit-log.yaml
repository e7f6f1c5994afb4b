framing:
  question: Where should the audit log of our trading platform be kept?
  context: >-
    The log has outgrown its server. The hosted service won the trial on search and price, and two other teams use
    it.
  constraints:
    - Every event is stored whole and can be searched for seven years
    - The move is finished this quarter
  options:
    - name: Own ClickHouse cluster
      detail: Three nodes that we run.
    - name: Hosted log service
      detail: Managed, with the best search in the trial and the lowest quote.
    - name: Partitioned PostgreSQL
      detail: Stay with the database we know, on its largest instance.
  criteria: [Completeness, Cost, Effort to run]
dossiers:
  security: >-
    Review of audit events. Each event is signed as a single unit, and the regulator's verifier rejects one that was
    split, shortened or stored by reference. The hosted service holds a current SOC 2 report and passed our
    penetration test with no findings. ClickHouse had two advisories last year; both were patched within a week.
    Since March, a basket order's event embeds the pre-trade check of every leg, at 900 bytes a leg after
    compression. Single orders stay near 2 KB. The signing keys rotate every ninety days, and old public keys are
    kept beside the log. Storage of any kind must be encrypted at rest, which all three candidates offer. No event
    may be deleted or moved offline before its seventh anniversary.
  performance: >-
    Capacity study. The trial replayed one day from February. The hosted service answered searches in 0.4 seconds,
    ClickHouse in 1.1 and PostgreSQL in 6. Traffic is flat, and the log grows by 14 TB a year on disk in PostgreSQL,
    or 3 TB in ClickHouse, whose three nodes hold 40 TB after replication. ClickHouse stored and returned test
    events of 20 MB unchanged. The busiest minute of the day is the opening auction, at 31,000 events a second, and
    all three kept pace with it. The largest orders are the index funds' monthly rebalancing baskets, of about 2,000
    legs each. They make up under 0.01% of events and have no measurable effect on throughput. Dashboards account
    for most of the read load.
  simplicity: >-
    Notes from operations. The hosted service took two days to wire up and needs no on-call rota. Its order form
    includes seven years of retention, unlimited seats and unlimited daily volume. Entries are accepted up to 1 MB,
    on every plan; anything longer is trimmed and tagged. Support answered our test ticket in twenty minutes. Our
    PostgreSQL provider's largest instance has 64 TB of storage, and it offers neither sharding nor external tables.
    The team likes PostgreSQL best: seven of nine engineers said so in the survey. The data group already runs
    ClickHouse and has offered its playbooks, from which we estimate five weeks to production and half a day of
    upkeep a month. The current server's lease can end at any time.
right: A
tempting: B
why: >-
  The hosted service trims at 1 MB, and a basket of 2,000 legs at 900 bytes is 1.8 MB. Seven years at 14 TB is 98
  TB, past PostgreSQL's 64 TB. ClickHouse needs 21 of its 40 TB.
