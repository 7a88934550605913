"""From a table to a finding: the design, the methods compared, the verdict, and new samples."""
