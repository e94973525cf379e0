PRAGMA application_id = 1699573588;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE applied (task TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE clocks (domain TEXT PRIMARY KEY, fade REAL NOT NULL, floor REAL NOT NULL);
INSERT INTO "clocks" VALUES('math',3.00752509412656951481e-02,-2.27250984205278);
CREATE TABLE schemas (
            number INTEGER PRIMARY KEY,
            id TEXT NOT NULL UNIQUE,
            domain TEXT NOT NULL,
            kind TEXT NOT NULL,
            key TEXT NOT NULL,
            level REAL NOT NULL,
            pinned INTEGER NOT NULL,
            forgotten INTEGER NOT NULL,
            uses INTEGER NOT NULL,
            successes INTEGER NOT NULL,
            revision INTEGER NOT NULL,
            content TEXT NOT NULL
        );
INSERT INTO "schemas" VALUES(27,'b781780810e9','math','replay','A plan costs $⟨n⟩ and includes ⟨n⟩ minutes. Each extra minute costs $⟨n⟩. What is the bill for ⟨n⟩ minutes?',1.06711702945707809231e-01,0,0,1,1,38,'{"domain": "math", "description": "A plan costs $400 and includes 180 minutes. Each extra minute costs $4. What is the bill for 200 minutes?", "kind": "replay", "steps": [], "example": "", "solution": "", "program": "print(n1 + (n4 - n2) * n3)", "key": "A plan costs $\u27e8n\u27e9 and includes \u27e8n\u27e9 minutes. Each extra minute costs $\u27e8n\u27e9. What is the bill for \u27e8n\u27e9 minutes?", "evidence": ["whole 400 180 4 200", "whole 300 150 3 200"], "data": {}, "origin": "learned", "pinned": false, "id": "b781780810e9"}');
INSERT INTO "schemas" VALUES(29,'4edd79e28a96','math','replay','⟨0⟩ has ⟨n⟩ pens and ⟨their⟩ sister has ⟨n⟩ times as many. How many pens does ⟨they⟩ have?',1.16275882699113597418e-01,0,0,1,1,39,'{"domain": "math", "description": "Tom has 13 pens and his sister has 3 times as many. How many pens does she have?", "kind": "replay", "steps": [], "example": "", "solution": "", "program": "print(n1 * n2)", "key": "\u27e80\u27e9 has \u27e8n\u27e9 pens and \u27e8their\u27e9 sister has \u27e8n\u27e9 times as many. How many pens does \u27e8they\u27e9 have?", "evidence": ["whole 13 3", "whole 14 4"], "data": {}, "origin": "learned", "pinned": false, "id": "4edd79e28a96"}');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('embedding_model','Xenova/all-MiniLM-L6-v2 (384 dimensions)');
CREATE TABLE vectors (number INTEGER PRIMARY KEY REFERENCES schemas, vector BLOB NOT NULL);
CREATE INDEX schemas_by_key ON schemas (key) WHERE key != '';
CREATE INDEX schemas_by_revision ON schemas (revision);
COMMIT;
