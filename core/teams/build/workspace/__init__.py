"""Git: the worktrees in which teammates write, and the branch on which their work lands."""
