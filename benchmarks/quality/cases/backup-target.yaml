framing:
  question: Where should we keep the backups of our document service?
  context: >-
    The tape library is being retired. Archive storage costs a fifth as much as the alternatives, and its restore
    drill went well.
  constraints:
    - A full restore takes at most 24 hours
    - Backups survive a stolen administrator account
  options:
    - name: Cloud archive tier
      detail: Write locked backups to the cheapest storage class.
    - name: Second data centre
      detail: Replicate to a storage array of our own, with hourly snapshots and a private link.
    - name: Hosted backup appliance
      detail: Rent a unit in the next building.
  criteria: [Recovery, Cost, Effort to run]
dossiers:
  security: >-
    Ransomware exercise. The red team began with one stolen administrator account. Within an hour it controlled
    every system joined to the corporate directory, and could erase whatever those systems managed, snapshots
    included. It could not touch the cloud archive's compliance lock. Nor could it touch the hosted appliance, whose
    retention is enforced by the supplier and cannot be shortened by a customer. The appliance's supplier is small,
    and its audit report is fourteen months old. All outside traffic, including that to any cloud, must pass through
    our inspection gateway, which is licensed and built for 2 Gbit/s; direct fibre to equipment reserved for us is
    exempt. Backups are encrypted before they leave, and the keys are escrowed offline. Fire and flood are covered
    by a separate plan.
  performance: >-
    Restore drills. Each drill restored a sample of 200 GB. From the archive tier it took four hours and fifteen
    minutes, of which four hours was the wait for retrieval. The provider says that this wait is the same for any
    volume, and that it can serve 100 Gbit/s; it ships no disks in our region. From the second data centre the
    sample took three minutes. From the appliance it took two, over a direct fibre that sustained 20 Gbit/s. The
    service holds 90 TB in all, already compressed, and grows by 4% a year. Nightly changes are about 300 GB. Our
    primary storage can take writes at 25 Gbit/s. Most real restores last year were of single folders that a user
    had deleted.
  simplicity: >-
    Operations notes. The archive tier is supported by our backup software and would cost $400 a month. The
    appliance is $2,100 a month on a three-year term, and the supplier replaces failed disks. The second array comes
    to $2,000 a month and is the same model as our primary, so there is nothing new to learn. Replication works only
    when both arrays are in one management console, which signs administrators in through the corporate directory
    and has no retention lock. The team ranks the archive tier first for ease, the array second and the appliance
    last, because of its dated interface. Tape handling takes six hours a week today, and all three options end
    that. The old tapes will be kept until they expire.
right: C
tempting: A
why: >-
  90 TB through a 2 Gbit/s gateway takes 100 hours. The second array is managed through the directory that a stolen
  account controls. The appliance restores in ten hours and is locked.
