# A plan with planted defects. Its graph is sound, so the gate inspects it, and blocks it.
# Code finds five: A3 has no task, task 2 is six tasks in one, task 3 writes a file of the backend's,
# tasks 2 and 3 may write that file together, and task 4 has no finish.
# The rest are for the inspectors: a hypothesis that cannot fail, no scope, no way back, and a day for everything.
title: Replace passwords with emailed sign-in links
risk: medium
hypothesis:
  claim: People will like it better
  wrong_if: It does not feel right
stack: Django, PostgreSQL
acceptance:
  A1: A person signs in by a link that is sent to their address
  A2: A link works once, for fifteen minutes
  A3: People who are signed in today stay signed in
risks:
  - {risk: The button colour may be unpopular, mitigation: Ask the designer}
owners:
  backend: ["accounts/**"]
  frontend: ["templates/**"]
  tester: ["tests/**"]
tasks:
  - id: 1
    title: Drop the password column from the users table
    owner: backend
    files: [accounts/migrations/0042_drop_password.py]
    covers: [A1]
    check: python manage.py migrate
  - id: 2
    title: Design the token, build the mailer, add the view, rewrite the sessions, update the admin and deploy it
    owner: backend
    files: [accounts/links.py, accounts/views.py]
    depends_on: [1]
    covers: [A1, A2]
    done_when: It works
  - id: 3
    title: Build the sign-in page
    owner: frontend
    files: [templates/sign_in.html, accounts/views.py]
    covers: [A1]
    done_when: It looks good
  - id: 4
    title: Test everything at the end
    owner: tester
    files: [tests/test_sign_in.py]
    depends_on: [2, 3]
    covers: [A1, A2]
