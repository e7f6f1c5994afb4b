"""The one place that runs turns: concurrency, retries, budgets, cancellation and look-ahead."""
