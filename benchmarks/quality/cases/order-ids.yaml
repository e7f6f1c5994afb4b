framing:
  question: What should replace our 32-bit order numbers?
  context: >-
    The order sequence runs out in five months. UUIDv7 is the company's standard for new services and needs no
    coordination.
  constraints:
    - Orders keep flowing to every partner
    - Order numbers do not reveal our sales volume
  options:
    - name: Random 12-digit numbers
      detail: Draw one, and retry on a collision.
    - name: A 64-bit sequence
      detail: Widen the column and keep counting, which changes the least.
    - name: UUIDv7
      detail: Adopt the standard, with its library and its time-ordered index.
  criteria: [Compatibility, Database performance, Effort]
dossiers:
  security: >-
    Identifier review. A competitor estimated our quarterly sales last year by placing two orders and subtracting
    their numbers, which is why the board wants this closed. Any counter, whatever its width or starting point,
    leaks in the same way. UUIDv7 reveals the time of an order, which the customer knows anyway, and is otherwise
    unguessable. Twelve random digits reveal nothing about volume and are acceptable, since every lookup also
    requires a signed-in owner. Under our customs authorisation, the order number must appear in the carrier's
    shipment reference, whole and reversibly encoded at most; aliases and lookup tables are not allowed. The last
    penetration test found no way to read another customer's order. Order numbers are not personal data in
    themselves and may be logged.
  performance: >-
    Database benchmark. With 2.5 billion rows, inserts ran at 41,000 a second with a 64-bit sequence, 38,000 with
    UUIDv7 and 17,000 with random numbers, which scatter writes across the index. Our peak is 900 a second. Random
    numbers collided on about one insert in four hundred, and a retry cost 2 ms. The index is 60% larger with UUIDs,
    which still fits our disks. On the wire a UUID takes 36 characters, or 22 in its shortest encoding that uses
    only letters and digits; neither made a measurable difference to API latency. Rewriting the table takes nine
    hours online for any of the three. Range scans by date use a separate index and were unaffected. Replica lag
    stayed under a second throughout.
  simplicity: >-
    Migration notes. The UUID library is already in every service, and four teams have adopted it without incident.
    A wider sequence would take three weeks, UUIDs five and random numbers six, as we would write the retry
    ourselves. Support staff would rather read digits aloud, though most customers now write in by chat. We have
    three partners. The payment provider takes references of up to 64 characters, and the marketplace up to 40. The
    parcel carrier's shipment reference takes up to 18 letters and digits; today we fill it from a template. Its
    format was last revised eleven years ago, and our exclusive contract has three years left. Old order numbers
    stay valid under every option. The reporting warehouse stores identifiers as text.
right: A
tempting: C
why: >-
  Customs needs the whole number in the carrier's field of 18 characters, and a UUID needs at least 22. A sequence
  reveals volume. Twelve random digits fit and are fast enough.
