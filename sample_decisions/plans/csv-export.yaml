# A sound plan. Try: plenum check, then plenum gate, then plenum approve.
title: Export the monthly report as CSV
risk: medium
hypothesis:
  claim: Streaming rows keeps an export of a million orders under 200 MB of memory
  wrong_if: The load test in task 5 peaks above 200 MB
stack: Python 3.12, the csv module, pytest
research: medium
out_of_scope:
  - Excel and PDF output
  - Sending exports by email
acceptance:
  A1: The command report export writes one row for each order of the month
  A2: Commas, quotes and line breaks in a field survive a round trip
  A3: A million orders export in under 200 MB of memory
  A4: The manual shows the command with an example
risks:
  - risk: A spreadsheet may run a cell that starts with an equals sign
    mitigation: Task 1 prefixes such cells with an apostrophe, and tests it
  - risk: The order query may load a whole month at once
    mitigation: Task 2 reads in batches, and task 5 measures the peak
  - risk: The command may be wrong in a way that shows only after release
    mitigation: It only adds files and reads data, so reverting its commits is the way back
owners:
  writer: ["report/export/**", "tests/export/**"]
  cli: ["report/cli.py", "tests/test_cli.py", "docs/**"]
  tester: ["tests/load/**"]
phases:
  - {name: parts, entry: The plan is approved, exit: The tests of tasks 1 and 2 pass}
  - {name: whole, entry: The tests of tasks 1 and 2 pass, exit: The load test passes and the manual builds}
tasks:
  - id: 1
    title: Write the CSV row writer with its tests
    owner: writer
    files: [report/export/rows.py, tests/export/test_rows.py]
    covers: [A2]
    check: pytest tests/export/test_rows.py
    phase: parts
  - id: 2
    title: Read a month of orders in batches
    owner: writer
    files: [report/export/orders.py, tests/export/test_orders.py]
    covers: [A1, A3]
    check: pytest tests/export/test_orders.py
    days: 2
    phase: parts
  - id: 3
    title: Add the export command
    owner: cli
    files: [report/cli.py, tests/test_cli.py]
    depends_on: [1, 2]
    covers: [A1]
    check: pytest tests/test_cli.py
    phase: whole
  - id: 4
    title: Document the export command
    owner: cli
    files: [docs/export.md]
    depends_on: [3]
    covers: [A4]
    done_when: docs/export.md shows the command and three rows of its real output
    days: 0.5
    phase: whole
  - id: 5
    title: Measure memory on a million orders
    owner: tester
    files: [tests/load/test_export_memory.py]
    depends_on: [3]
    covers: [A3]
    check: pytest tests/load
    phase: whole
