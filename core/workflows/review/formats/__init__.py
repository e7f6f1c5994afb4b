"""A review as JSON, Markdown and SARIF. The last two are made from the first, so the three agree."""
