framing:
  question: What should transcribe the calls to our support line?
  context: >-
    Supervisors want searchable transcripts. The streaming API had the best accuracy in the trial and can be wired
    up in a week.
  constraints:
    - Every call is transcribed by 08:00 the next day
    - Customer contracts are honoured
  options:
    - name: Open model on rented GPUs
      detail: Run nightly batches ourselves.
    - name: Streaming speech API
      detail: Send audio to a specialist vendor and get text back at once.
    - name: Phone system add-on
      detail: Switch on transcription at the supplier that already holds our recordings.
  criteria: [Accuracy, Cost, Effort]
dossiers:
  security: >-
    Contract review. The speech vendor does not train on customer audio, deletes it within a day and holds ISO
    27001. Its standard models run in Frankfurt; its enhanced models run only in Virginia. Our contracts with public
    sector customers, who make a fifth of the calls, require that recordings be processed inside the European Union,
    with no exception for consent or standard clauses. The phone supplier processes everything in Dublin and is
    already an approved subprocessor. Our own cloud account, in Paris, is approved too. Running an open model would
    make us responsible for patching its serving stack, which had three advisories last year. Callers already hear a
    recording notice. Card numbers are keyed in and never spoken, so transcripts need no redaction for them.
  performance: >-
    Trial results. On English calls the word error rate was 6% for the streaming API, 9% for the open model and 11%
    for the phone add-on. On Finnish calls it was 8% for the API and 12% for the open model; the add-on was tried on
    English only. Supervisors find anything under 15% usable. We record 1,400 hours a day, between 07:00 and 22:00,
    and every customer segment, public or private, calls in both languages. One GPU transcribes 60 hours of audio in
    an hour, and four are reserved for us in Paris. The API returned text within 300 ms. Monthly costs are close:
    $7,000 for the API, $6,500 for the GPUs and $7,400 for the add-on. Mondays are about 10% busier than other days.
  simplicity: >-
    Integration notes. The streaming API has a good client library, and our prototype is 200 lines. Its standard
    models cover English, German, French and Spanish; every other language is served by the enhanced models, at no
    extra charge and with no change to the code. The phone add-on is a single switch. It supports English, German
    and Swedish, and skips calls in other languages; no more are planned. The open model needs a batch job, a queue
    and monitoring, about five weeks of work, and the team has not run GPUs before. Search indexing is the same for
    all three and takes twenty minutes a night. In interviews, supervisors said that live transcripts would be nice,
    but that they mostly read the previous day's calls.
right: A
tempting: B
why: >-
  Public sector customers call in Finnish, which the API handles only in Virginia, against their contracts. The
  add-on skips Finnish. Four GPUs clear a day's calls in about six hours.
