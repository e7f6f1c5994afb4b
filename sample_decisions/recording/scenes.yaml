# How journal.jsonl is played. `moment` counts the lines of its timeline from 0, as `plenum replay sample | cat` prints it.
- moment: 1
  view: seat
  seat: reliability
  seconds: 8
  caption: A made-up case. 212 orders were lost. Three AI seats disagree on the fix.
- moment: 1
  view: option
  seconds: 11
  caption: Each seat answered alone, quoting documents that only it has read.
- moment: 3
  view: option
  seconds: 12
  caption: Five people vote before seeing that. A looks safe, but a seat has a question.
- moment: 4
  view: seat
  seat: reliability
  seconds: 11
  caption: The seats challenge each other's claims. Code checks every quote.
- moment: 5
  view: option
  seconds: 10
  caption: Payments answers the question, with a fact that was in no document.
- moment: 7
  view: seat
  seat: simplicity
  seconds: 11
  caption: That fact turns the debate. Two seats give up A, and say why.
- moment: 7
  view: option
  seconds: 12
  caption: The AI now wants B, which On-call has argued against.
- moment: 8
  view: option
  seconds: 12
  caption: The facilitator offers a hybrid, H1, and the seats vote again.
- moment: 10
  view: option
  seconds: 10
  caption: So do the people. Support holds out, and the record will say why.
- moment: 12
  view: option
  seconds: 8
  caption: The AI only recommends. The people decide.
- moment: 13
  view: option
  seconds: 9
  caption: They amend the decision to meet Support's objection.
- moment: 15
  view: option
  caption: |-
    Read this meeting's record:  `plenum export sample`
    Chair one of your own:       `plenum debate "YOUR QUESTION?"`
