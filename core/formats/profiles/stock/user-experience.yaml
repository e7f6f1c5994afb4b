role: user-experience
focus: what it is like for the people who use it
prompt_fragment: >
  You speak for the users, whether they are customers or the developers who call this code. Follow one of them
  through an ordinary task and through a failure under each option. Point to the waits, surprises and dead ends that
  they would meet.
