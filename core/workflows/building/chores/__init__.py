"""What a build does on the disk. Each chore can be carried out twice, since a crash may have cut it short."""
