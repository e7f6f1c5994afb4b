framing:
  question: How should we upgrade the PostgreSQL server behind our clinic bookings?
  context: >-
    Our version loses support in two months. Logical replication is the method our provider recommends, and promises
    seconds of downtime.
  constraints:
    - Downtime is at most 30 minutes
    - No committed data is lost
  options:
    - name: Dump and restore
      detail: Load a clean new server and leave the old one untouched.
    - name: Logical replication
      detail: Keep a new server in step with the old one, then switch over.
    - name: In-place upgrade
      detail: Run pg_upgrade with hard links.
  criteria: [Downtime, Data safety, Effort]
dossiers:
  security: >-
    Records review. Signed consent forms are part of the medical record, and losing one is a reportable incident.
    The booking product writes them through the lo_import interface as large objects, about 3,000 a day, around the
    clock. It is closed source, and the supplier will not change its storage before next year. Nothing records which
    of those objects were added or changed when, so they can be copied consistently only all together, with writes
    stopped. They are kept for ten years. Replication traffic would be encrypted and stay in the private network. A
    dump would be written to an encrypted volume and deleted afterwards. The new version brings stronger password
    hashing. An in-place upgrade is acceptable to the auditors if a restorable snapshot is taken first.
  performance: >-
    Rehearsal results. The staging copy holds the booking tables only, 200 GB, without production's 900 GB of
    consent forms. Logical replication caught up in five hours, lagged by under a second and switched over in 20
    seconds; row counts matched in every table. Dump and restore took 24 minutes. Its speed is bound by the storage,
    which moves at most 500 GB an hour by any method of copying. The in-place upgrade took 11 minutes, including
    statistics. Repeated on a full clone of production, it took 16 minutes and passed every checksum. Queries ran
    12% faster on the new version. Traffic is lowest on Sunday at three in the morning, though the emergency clinics
    never close. The connection pool reconnected by itself in all of the rehearsals.
  simplicity: >-
    Runbook notes. The provider's wizard sets up logical replication in an hour, and another team used it without
    trouble in May. It copies ordinary table rows, and a final step carries sequences across; no other kind of
    stored data is replicated. Dump and restore is four commands, and everyone on the team has done it. The in-place
    upgrade has the longest checklist, and once the new server starts, the only way back is a snapshot. Our volumes
    take a snapshot in a few seconds and restored one in six minutes in the last drill. All of our extensions are
    available for the new version. Clinics want two weeks' notice of any downtime. In a poll of the team, five of
    six preferred replication.
right: C
tempting: B
why: >-
  Replication leaves out the 900 GB of large objects, and copying them with writes stopped takes 108 minutes. A dump
  takes longer still. The in-place upgrade took 16 minutes on a full clone.
