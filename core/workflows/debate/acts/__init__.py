"""What a person can do in a debate, in the order in which the input line offers it."""

from plenum.core.workflows.debate.acts import arguing, deciding, framing, people, table

ACTS = (
    *(framing.Fact, table.Ask, framing.AnswerQuestion),
    *(arguing.For, arguing.Against, arguing.ChallengeClaim, arguing.TakeNote, framing.Constraint, framing.AddEvidence),
    *(framing.AddOption, framing.RenameOption, framing.DropOption, framing.Reword),
    *(table.AddSeat, table.DropSeat, framing.Strike, framing.Weigh),
    *(table.Advocate, table.Premortem, table.AddRound, table.Revote, table.Retry),
    *(people.SetPeople, people.CastVote, people.Hands, people.Reveal, framing.WhatIf),
    *(deciding.Decide, deciding.Amend, deciding.AddAction, deciding.SetReview),
)
AFTER_THE_DECISION = ("@", "vote", "hands", "reveal", "decide", "whatif", "amend", "action", "review", "note", "people")
