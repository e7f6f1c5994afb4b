title: A queue for background jobs
question: What should run our background jobs, now that cron and a polling table drop work?
context: |
  We send invoices, webhooks and exports as jobs: 400,000 a day, with peaks of 150 a second at month end.
  Last quarter 212 invoices went out twice, and a stuck export held up webhooks for three hours.
  We run on AWS with one PostgreSQL primary, at 45% CPU at peak. Six engineers share the on-call rota.
constraints:
  - A job is never lost once its transaction commits
  - Webhooks leave within 30 seconds at peak
  - At most $800 a month in new infrastructure
options:
  - name: PostgreSQL queue with SKIP LOCKED
    detail: Jobs commit in the same transaction as the data. Adds write load to the primary.
  - name: Amazon SQS with an outbox
    detail: Managed, with dead-letter queues. Delivery is at least once, and we write the outbox relay.
  - name: Kafka with an outbox
    detail: Events can be replayed, and the data team wants them. A managed cluster is quoted at $650 a month.
criteria:
  Delivery guarantees: 40%
  Operational load: 30%
  Headroom for growth: 20%
  Migration effort: 10%
perspectives: [simplicity, scalability, cost]
