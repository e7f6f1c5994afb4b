framing:
  question: Where should we run the builds of our desktop product?
  context: >-
    Builds queue for an hour on ageing machines. The CI vendor's hosted runners need no upkeep and were fastest in
    the trial.
  constraints:
    - One platform runs every build, including signed releases
    - Compute costs at most $9,000 a month
  options:
    - name: Cloud spot machines
      detail: An autoscaled pool in our own account.
    - name: New servers in the office
      detail: Buy enough hardware for the peak and keep everything on our premises.
    - name: Vendor-hosted runners
      detail: Change one line in each workflow and pay by the minute.
  criteria: [Build time, Cost, Upkeep]
dossiers:
  security: >-
    Release signing procedure. The signing key lives in a hardware module run by our certificate authority. It
    accepts calls only from registered addresses, and our contract allows at most eight single addresses; ranges,
    proxies and tunnels from third-party machines are prohibited. Two are in use today: the office, and our cloud
    account's outbound gateway. Signing takes place in the middle of a release build, since the installer embeds
    signed binaries. The CI vendor's isolation is good: each job gets a fresh virtual machine, and its audit report
    had no exceptions. Spot machines would also be discarded after each job. Office servers keep state between jobs,
    which contributed to a leaked test token last year. Dependencies are pinned by hash on all three platforms.
  performance: >-
    Build trial. A full build took 14 minutes on hosted runners, 17 on spot machines and 16 on a borrowed server of
    the kind we would buy. Spot machines were reclaimed in 3% of jobs, all of which passed on an automatic retry. At
    our volume, hosted runners would cost $6,100 a month, spot machines $6,900, and servers $5,200 when written off
    over four years. Meeting demand takes twelve such servers, each drawing 900 watts under load; with fewer than
    ten the queue is as long as today's. Cache downloads were quickest on hosted runners. Those leave from a shared
    pool of about 4,000 addresses that changes weekly, which also spares us the package mirrors' rate limits. The
    vendor sells no fixed addresses.
  simplicity: >-
    Platform team notes. Moving unit test jobs to hosted runners took one afternoon, and developers in the pilot
    rated them 9 out of 10. A spot pool needs about three weeks to set up with an existing module, and a day a month
    afterwards. It would sit in the private network of our cloud account, with all traffic leaving by the outbound
    gateway. Servers can be delivered in a month. The office machine room has twenty free rack units and a 6 kW
    supply, all of which is free once the old machines go; the landlord has refused any further power. The lease
    runs for five more years. Workflow files are much the same on all three platforms, and nobody wants to maintain
    two of them.
right: A
tempting: C
why: >-
  Signing allows eight fixed addresses, and hosted runners use thousands. Ten or more servers need at least 9 kW of
  a 6 kW supply. Spot machines leave by a gateway that is already registered.
