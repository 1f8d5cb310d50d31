-- Where a worksheet was left: the query of the cell in hand, the iterations opened, and whether it was marked.
ALTER TABLE worksheets ADD COLUMN cell TEXT NOT NULL DEFAULT '';
ALTER TABLE worksheets ADD COLUMN rounds INTEGER NOT NULL DEFAULT 1;
ALTER TABLE worksheets ADD COLUMN is_marked INTEGER NOT NULL DEFAULT 0;
