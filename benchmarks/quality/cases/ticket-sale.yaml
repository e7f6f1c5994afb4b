framing:
  question: How should our ticket shop cope with the stadium sale?
  context: >-
    The sale opens in six weeks, with 300,000 buyers expected for 60,000 seats. Autoscaling passed a load test at
    full demand.
  constraints:
    - Checkout does not fail under load
    - Payments stay within our existing contracts
  options:
    - name: Autoscale the shop
      detail: Let everyone in, and add servers as the load test did.
    - name: Waiting room
      detail: Admit buyers at a set rate.
    - name: Advance lottery
      detail: Take card details over a week, draw winners and charge them slowly, so that there is no peak.
  criteria: [Reliability, Buyer experience, Effort]
dossiers:
  security: >-
    Payments review. Our acquirer requires a fraud score for each card payment, fetched during checkout; without one
    the payment is declined. The scoring contract allows 50 requests a second and rejects the excess. Changes to
    that tier need ninety days' notice. The scorer caught 97% of bot purchases last season. Chargebacks ran at 0.2%
    last year, well under the level at which the card schemes begin to monitor a merchant, and are falling. The
    waiting room vendor had a token replay flaw two years ago, since fixed and retested. A lottery would blunt
    scalpers' speed advantage best. The shop's last penetration test found two minor issues, both closed. Card
    numbers are entered in the acquirer's frame and never reach our servers in any of the designs.
  performance: >-
    Load test report. With 300,000 simulated buyers arriving at once, the shop scaled from 10 to 140 servers in
    three minutes and returned no errors. Checkouts peaked at 420 a second, and the stadium sold out in under five
    minutes. The database reached 61% CPU, and the 99th percentile page took 800 ms. As usual, outside services were
    replaced by stubs. A second run behind a waiting room held checkouts to a steady 35 a second and sold out in
    under half an hour, with a median wait of fourteen minutes. Seat maps are the heaviest pages and are served from
    the edge cache. The extra servers would cost about $400 for the day. The lottery was not tested, since its load
    is negligible.
  simplicity: >-
    Delivery notes. Autoscaling is configured already and needs no further work. The waiting room is a feature of
    the edge network we use, and takes about two weeks to style and rehearse. The lottery needs a registration form,
    a draw and a batch job for charging, about four weeks in all. In last year's survey, 58% of buyers named queues
    as what they disliked most, and 31% said that a lottery felt fairer. Checkout calls each outside service once
    for each order, synchronously, and shows an error page if any of them refuses; it has no retry queue, and
    rewriting it is a quarter's work. Our acquirer agreement does not let us store a card or charge it later.
    Support will have twelve people on duty. The promoter asks only that the sale finish on the day it opens.
right: B
tempting: A
why: >-
  Autoscaling sends 420 checkouts a second to a scorer that allows 50 and was stubbed in the test. The lottery
  charges stored cards, which the acquirer forbids. The waiting room holds to 35.
