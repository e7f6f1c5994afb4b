"""Files, git, worktrees, globs, and the sandbox in which commands run."""
