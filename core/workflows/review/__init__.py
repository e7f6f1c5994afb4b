"""The review team: reviewers find, code checks, reviewers refute, the lead rules."""
