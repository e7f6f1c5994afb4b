framing:
  question: Which second factor should our warehouse staff use to sign in?
  context: >-
    An insurer requires a second factor for 4,000 pickers. Office staff already use a phone app, which is paid for
    and well liked.
  constraints:
    - It works for every picker at the workstation
    - A shift of 600 signs in within ten minutes
  options:
    - name: Phone authenticator app
      detail: Extend the licence and help pages that the office already has.
    - name: USB security keys
      detail: Issue a key to each picker, for the strongest defence against phishing.
    - name: Badge and PIN
      detail: Tap the door badge, then type a PIN.
  criteria: [Security, Speed at shift change, Rollout effort]
dossiers:
  security: >-
    Assessment of factors. The insurer accepts any of the three, provided that a badge uses a cryptographic chip and
    not a plain serial number. Security keys resist phishing best, and the phone app with number matching comes
    second. A badge can be lent to a colleague, which happened twice last year. Site rules, for reference: visitors
    are escorted, and cameras cover all loading docks. In bonded areas, the customs licence bars any device with a
    camera, personal or company owned; these stay in lockers outside the gate. Fire doors are alarmed, lorry drivers
    wait in a marked room, and contractors hand in their passes at the end of each day. Sign-in challenges expire
    after sixty seconds. Last year's phishing exercise caught 11% of office staff.
  performance: >-
    Timing trial at the northern site. Median sign-in took 9 seconds with the phone app, 6 with a security key and
    11 with badge and PIN. The slowest badge sign-in took 19 seconds, by a picker in gloves. Each site has 60
    terminals, and the identity service handled 200 sign-ins a second without errors. The trial used the dry goods
    hall, because it is nearest to the office. On a typical shift 55% of pickers work in dry goods, 25% in the
    bonded hall and 20% in the cold store, and each signs in at a terminal inside their own area. Terminals are
    spread in the same proportions. Those in the cold store are sealed to IP67, with no external ports. Wireless
    coverage was good throughout, and push messages arrived within two seconds on every carrier tested.
  simplicity: >-
    Rollout notes. The phone app needs one setting changed, and 96% of pickers surveyed own a suitable phone. We
    could lend phones to the rest from stock. The security keys on offer are USB only, with no radio, and would
    arrive in three weeks; about 8% a year get lost. Badge sign-in needs a connector that takes a month to
    configure. All door badges were replaced last year with DESFire EV3 cards, which authenticate cryptographically,
    and every terminal at every site has a built-in contactless reader, so far used only for pallet tags. The help
    desk expects most tickets to be about forgotten PINs. Staff turnover is 40% a year, so whichever factor we
    choose has to be part of the first day's induction.
right: C
tempting: A
why: >-
  Phones are barred from the bonded hall, where a quarter of pickers sign in. Cold store terminals have no USB port.
  The badges meet the insurer's condition, and every terminal reads them.
