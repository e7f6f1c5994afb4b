framing:
  question: How should our checkout service evaluate feature flags?
  context: >-
    Flags now need a deploy. The vendor's edge relay is popular, has the best console and answered in a millisecond
    in the trial.
  constraints:
    - A kill switch takes effect within 60 seconds
    - Checkout stays under 200 ms at the 99th percentile
  options:
    - name: Vendor relay
      detail: Ask a vendor-run relay for each flag, so that values are always current.
    - name: Polled table
      detail: Each process reloads a table of ours.
    - name: Flags in Git
      detail: Review each change and ship it through the configuration pipeline, with a full audit trail.
  criteria: [Speed of change, Latency, Effort]
dossiers:
  security: >-
    Review of flag systems. The vendor has single sign-on, approvals and a clean audit report. Its relay receives
    only hashed user ids. Checkout runs in the cardholder zone, where every call to a system that we do not run
    passes through the inspecting proxy. The proxy adds 12 ms to each request, and the assessor permits no bypass.
    Calls to our own database are not affected. Flags in Git give the best evidence of who changed what. Any change
    that the pipeline delivers to the cardholder zone must first pass the full compliance scan, with no emergency
    exemption. A table of our own would need an audit trigger and restricted write access, both routine. Last year's
    worst incident lasted forty minutes because a feature could not be switched off.
  performance: >-
    Latency trial, run from the general staging zone. The vendor's relay answered in 1 ms at the 99th percentile.
    Checkout is at 150 ms today. A checkout evaluates nine flags, one after another, since each depends on the
    result of the step before, so the relay added 9 ms in all. Flags held in memory, whether from a table or from
    Git, added nothing measurable. Polling every ten seconds from 80 processes put under 1% load on the database,
    and a change reached all of them within eleven seconds. The configuration pipeline delivered a change to staging
    in 40 seconds. Traffic doubles in November, without much effect on these percentiles. The slowest part of
    checkout remains the tax calculation, at about 70 ms.
  simplicity: >-
    Adoption notes. The vendor's client took a day to integrate. On the plan we can buy, it makes one request for
    each flag and offers no batching, caching or local evaluation. Product managers loved its console, and rated it
    9 out of 10. A polled table needs a small admin page, about three weeks of work, and a previous home-made tool
    of this kind was disliked. Flags in Git need a week and no new service. The pipeline's stages are lint, at 10
    seconds, and delivery, at 30; where it applies, the full compliance scan adds fourteen minutes. We expect about
    sixty flags in all, and a dozen changes a week. Nobody has asked for experiments or percentage rollouts yet,
    though marketing may next year.
right: B
tempting: A
why: >-
  Nine calls in turn through a 12 ms proxy take checkout from 150 to over 250 ms. Git changes to that zone wait
  fourteen minutes for a scan. The polled table meets both limits.
