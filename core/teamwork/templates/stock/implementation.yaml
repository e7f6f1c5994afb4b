version: 1
description: Up to four module owners; ends with a branch.
runs: build
guidance: >
  Divide the work by module among up to four owners. Keep the files that several of them need, such as shared types and
  manifests, for yourself, and make any change to those an early task of your own.
teammates:
  - {seat: owner-a, profile: module-owner}
  - {seat: owner-b, profile: module-owner}
  - {seat: owner-c, profile: module-owner}
  - {seat: owner-d, profile: module-owner}
