framing:
  question: How should we ship the new firmware to our water meters?
  context: >-
    A protocol change needs new firmware on 200,000 meters. The vendor's delta updater is the usual choice and sends
    the least data.
  constraints:
    - Every meter is updated within 120 days
    - No meter exceeds its data plan
  options:
    - name: Technician visits
      detail: Flash each meter by cable, with no risk over the air.
    - name: Full image in chunks
      detail: Trickle the whole image over the air.
    - name: Vendor delta updater
      detail: Send a small signed patch that the meter applies to its current image.
  criteria: [Reach, Cost, Risk of failure]
dossiers:
  security: >-
    Firmware security review. Both over-the-air routes verify a signature before the meter boots the new image, and
    both fall back to the old one on failure. The delta updater had an external audit last spring with no serious
    findings. Our chunk loader is older and has had only an internal review, which it passed. On revision 2 boards,
    the secure element driver permanently reserves 40 KB of RAM; it cannot be unloaded, even during an update,
    because it checks the signature. Revision 3 boards have a separate chip for this and reserve nothing. The cable
    port is sealed, and each broken seal has to be logged and replaced by a certified technician. No meter in the
    field is known to have been tampered with.
  performance: >-
    Bench results, on revision 3 boards. The patch is 60 KB and the full image is 900 KB. The delta updater finished
    in four minutes, with a peak of 104 KB of RAM, which the vendor says is fixed by its window size. The chunk
    loader writes straight to the spare flash bank, uses 8 KB of RAM and took three hours in all. It resumes after a
    lost connection and can be paced over any period. With retries it transferred 1.1 MB. Battery cost was 0.1% for
    the patch and 0.9% for the full image. Flashing by cable takes ninety seconds, but with travel a technician
    averages 25 meters a day. Signal was adequate at every site in the last fleet survey.
  simplicity: >-
    Fleet notes. Revision 2 makes up 35% of the fleet and revision 3 the rest. Both have the same processor, 128 KB
    of RAM and two flash banks, so one build serves both. The vendor's updater comes with a dashboard and would take
    a week to adopt; the chunk loader is already on every meter, but needs three weeks of server work. The data plan
    allows 1 MB a month for each meter, of which readings use 0.4 MB. Unused data does not roll over. We have 30
    certified technicians, and certifying another takes six months. Customers rated the last round of visits 4.6 out
    of 5. The warehouse holds 3,000 spare meters, and the billing system needs no change for the new protocol.
right: B
tempting: C
why: >-
  Revision 2 has 128 less 40, or 88 KB of RAM, and the delta updater needs 104. Visits reach 30 x 25 x 120, or
  90,000 meters. The full image fits in two months of spare data.
