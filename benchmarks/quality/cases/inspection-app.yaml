framing:
  question: How should our new app for wind turbine inspections be built?
  context: >-
    Inspectors still use paper. The team writes web applications, and an offline web prototype delighted the pilot
    group.
  constraints:
    - A whole trip's inspections are captured with no loss
    - It ships within six months on the tablets we own
  options:
    - name: Remote desktop
      detail: Stream the existing office application, so that no data rests on a tablet.
    - name: Native app
      detail: Write a tablet app with its own database.
    - name: Offline web app
      detail: Finish the prototype, which stores work in the browser and syncs it later.
  criteria: [Reliability in the field, Time to ship, Upkeep]
dossiers:
  security: >-
    Device policy. The tablets are enrolled in a management profile that our largest client prescribes and that we
    cannot alter. It enforces disk encryption and a six-digit code, allows only the managed browser, and limits each
    site's browser storage to 2 GB. That browser has no access to the file system or the photo library. Apps that we
    sign may be installed, and may use any free space. Photographs are warranty evidence and must be kept as the
    camera produced them, without resizing or recompression. Remote desktop is the best answer to a lost tablet, of
    which there were four last year. The web prototype passed its security review with no findings. A native app
    would need a yearly review of its own, at about $8,000.
  performance: >-
    Field measurements. The pilot covered day trips to onshore sites, where the web app synced in under a minute and
    lost nothing. An inspection produces about 60 photographs of 8 MB each, and an inspector does three inspections
    a day, onshore or offshore. Forms add only a few kilobytes. The tablets have 90 GB free, and their batteries
    last eleven hours. The web app opened in 1.2 seconds and a native sample in 0.8, a difference that nobody
    noticed. Remote desktop was usable at 2 Mbit/s or more, which every pilot site had. The server ingests a day's
    photographs from all inspectors in ten minutes. Screens were readable in direct sunlight, though typing in
    gloves was slow with each of the three approaches.
  simplicity: >-
    Planning notes. The web app could ship in two months and share its components with the office product. Remote
    desktop could be ready in three weeks. A native app is estimated at four and a half months, including
    contingency; two of our engineers have shipped one before. It would be a second code base to maintain. Pilot
    users gave the web app 4.8 out of 5, and asked mainly for larger buttons. Seven in ten trips are day trips by
    van. The rest are offshore rotations of five working days, on chartered vessels that give contractors no network
    access, so paperwork is handed in on return to port. Training takes half a day with any of the three. The paper
    forms have not changed in four years.
right: B
tempting: C
why: >-
  An offshore trip is 5 x 3 x 60 x 8 MB, or 7.2 GB with no network, against a browser limit of 2 GB. Remote desktop
  needs a network. The native app fits in space and time.
