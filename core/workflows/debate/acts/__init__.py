"""What a person can do in a debate, in the order in which the input line offers it."""

from plenum.core.workflows.debate.acts import arguing, deciding, framing, people, table

ACTS = (
    *(framing.Fact, table.Ask, framing.AnswerQuestion),
    *(arguing.For, arguing.Against, arguing.ChallengeClaim, arguing.TakeNote, framing.Constraint, framing.AddEvidence),
    *(framing.AddOption, framing.RenameOption, framing.DropOption, framing.Reword),
    *(table.AddSeat, table.DropSeat, framing.Strike, framing.Weigh),
    *(table.Advocate, table.Premortem, table.AddRound, table.Revote, table.Retry),
    *(
        people.SetPeople,
        people.AddPerson,
        people.DropPerson,
        people.CastVote,
        people.Hands,
        people.Reveal,
        framing.WhatIf,
    ),
    *(deciding.Decide, deciding.Amend, deciding.Dissent, deciding.AddAction, deciding.SetReview),
)
NO_NEWS = ("vote", "person_add", "person_drop")
"""So many of these come that they would crowd out what changed."""
AFTER_THE_DECISION = (
    "@",
    "vote",
    "hands",
    "reveal",
    "decide",
    "whatif",
    "amend",
    "dissent",
    "action",
    "review",
    "note",
    "people",
)
