-- A small store as format 1 wrote it, with model-written text. Never edit it: it stands for users' data.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('1');
CREATE TABLE annotations (
	project_id INTEGER NOT NULL,
	number BIGINT NOT NULL,
	task_id INTEGER,
	author BIGINT,
	skipped BOOLEAN NOT NULL,
	offered INTEGER NOT NULL,
	opened_at DOUBLE,
	seconds DOUBLE,
	updated_at DOUBLE NOT NULL,
	recorded_at DOUBLE NOT NULL,
	deleted_at DOUBLE,
	regions JSON NOT NULL,
	CONSTRAINT pk_annotations PRIMARY KEY (project_id, number),
	CONSTRAINT fk_annotations_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE,
	CONSTRAINT fk_annotations_task_id FOREIGN KEY(task_id) REFERENCES tasks (id) ON DELETE CASCADE
);
INSERT INTO "annotations" VALUES(1,1,1,1,0,0,NULL,NULL,1777626006.0,1.79891111390112161633e+09,NULL,'[["role", ["Evidence"], [0, 16], "The roof leaked.", "manual", null], ["role", ["Finding"], [20, 27], "\u672c\u9662\u4e88\u4ee5\u652f\u6301\u3002", "suggestion", null]]');
INSERT INTO "annotations" VALUES(1,2,2,1,1,0,NULL,NULL,1777626009.0,1.79891111400229406361e+09,NULL,'[]');
CREATE TABLE batch_labels (
	batch_id VARCHAR NOT NULL,
	task_id INTEGER NOT NULL,
	start INTEGER NOT NULL,
	"end" INTEGER NOT NULL,
	quote JSON NOT NULL,
	annotation BIGINT,
	CONSTRAINT pk_batch_labels PRIMARY KEY (batch_id, task_id, start),
	CONSTRAINT fk_batch_labels_batch_id FOREIGN KEY(batch_id) REFERENCES batches (id) ON DELETE CASCADE,
	CONSTRAINT fk_batch_labels_task_id FOREIGN KEY(task_id) REFERENCES tasks (id) ON DELETE CASCADE
);
INSERT INTO "batch_labels" VALUES('kept',2,0,16,'"The roof leaked."',NULL);
INSERT INTO "batch_labels" VALUES('undone',2,20,27,'"\u672c\u9662\u4e88\u4ee5\u652f\u6301\u3002"',NULL);
CREATE TABLE batches (
	id VARCHAR NOT NULL,
	project_id INTEGER NOT NULL,
	author BIGINT,
	label JSON NOT NULL,
	origin VARCHAR NOT NULL,
	seed_task_id INTEGER,
	seed_start INTEGER,
	seed_end INTEGER,
	review BIGINT,
	created_at DOUBLE NOT NULL,
	undone_at DOUBLE,
	undone_by BIGINT,
	CONSTRAINT pk_batches PRIMARY KEY (id),
	CONSTRAINT fk_batches_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE,
	CONSTRAINT fk_batches_seed_task_id FOREIGN KEY(seed_task_id) REFERENCES tasks (id) ON DELETE CASCADE
);
INSERT INTO "batches" VALUES('kept',1,2,'"Evidence"','lateral',NULL,NULL,NULL,NULL,1.79891111419777297974e+09,NULL,NULL);
INSERT INTO "batches" VALUES('undone',1,2,'"Rule"','lateral',NULL,NULL,NULL,NULL,1.79891111424872183807e+09,1.79891111428902268415e+09,1);
CREATE TABLE doubled (
	task_id INTEGER NOT NULL,
	CONSTRAINT pk_doubled PRIMARY KEY (task_id),
	CONSTRAINT fk_doubled_task_id FOREIGN KEY(task_id) REFERENCES tasks (id) ON DELETE CASCADE
);
CREATE TABLE facts (
	name VARCHAR NOT NULL,
	value JSON NOT NULL,
	CONSTRAINT pk_facts PRIMARY KEY (name)
);
CREATE TABLE jobs (
	project_id INTEGER NOT NULL,
	kind VARCHAR NOT NULL,
	part INTEGER NOT NULL,
	due_at DOUBLE,
	not_before DOUBLE NOT NULL,
	asked_at DOUBLE,
	runner VARCHAR,
	lease_until DOUBLE,
	started_at DOUBLE,
	finished_at DOUBLE,
	stage VARCHAR NOT NULL,
	done BIGINT NOT NULL,
	total BIGINT NOT NULL,
	seconds_left DOUBLE,
	failures INTEGER NOT NULL,
	error JSON,
	CONSTRAINT pk_jobs PRIMARY KEY (project_id, kind, part),
	CONSTRAINT fk_jobs_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "jobs" VALUES(1,'sync',0,1.79891111463432550434e+09,1000000000000.0,NULL,NULL,NULL,NULL,NULL,'',0,0,NULL,0,NULL);
INSERT INTO "jobs" VALUES(1,'publish',0,1.79891111369869279856e+09,1000000000000.0,NULL,NULL,NULL,NULL,NULL,'',0,0,NULL,0,NULL);
INSERT INTO "jobs" VALUES(1,'learn',0,NULL,1.7989111183477239609e+09,NULL,NULL,NULL,1.79891111810734200481e+09,1.79891111820365524288e+09,'Labelling',2,2,NULL,0,NULL);
INSERT INTO "jobs" VALUES(1,'review',0,1.79891111571372795101e+09,1000000000000.0,NULL,NULL,NULL,NULL,NULL,'',0,0,NULL,0,NULL);
INSERT INTO "jobs" VALUES(1,'index',1,NULL,1.7989111152404229641e+09,NULL,NULL,NULL,1.79891111463161396978e+09,1.7989111152404229641e+09,'indexing',1,2,5.39795637130737304687e-01,0,NULL);
INSERT INTO "jobs" VALUES(1,'index',2,NULL,1.79891111580124163629e+09,NULL,NULL,NULL,1.79891111526357936863e+09,1.79891111580124163629e+09,'indexing',2,2,0.0,0,NULL);
INSERT INTO "jobs" VALUES(1,'index',3,NULL,1.79891111585970616335e+09,NULL,NULL,NULL,1.79891111581205224989e+09,1.79891111585970616335e+09,'indexing',2,2,NULL,0,NULL);
CREATE TABLE projects (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	number BIGINT NOT NULL,
	created BIGINT NOT NULL,
	parent_id INTEGER,
	title JSON NOT NULL,
	config JSON NOT NULL,
	updated_at DOUBLE NOT NULL,
	by_uncertainty BOOLEAN NOT NULL,
	chosen JSON NOT NULL,
	model_version VARCHAR NOT NULL,
	backend_url VARCHAR,
	revision INTEGER NOT NULL,
	event_at DOUBLE,
	gone BOOLEAN NOT NULL,
	CONSTRAINT fk_projects_parent_id FOREIGN KEY(parent_id) REFERENCES projects (id) ON DELETE CASCADE,
	CONSTRAINT uq_projects_number_created UNIQUE (number, created)
);
INSERT INTO "projects" VALUES(1,1,1777626000,NULL,'"Appeals"','"<View><Labels name=\"role\" toName=\"body\"><Label value=\"Evidence\"/><Label value=\"Finding\"/><Label value=\"Rule\"/></Labels><Text name=\"body\" value=\"$decision\"/></View>"',1777626011.0,0,'{"precision": 0.9, "encoder": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}','Glossator',NULL,12,1.79891111408057355878e+09,0);
CREATE TABLE review_answers (
	offer_id VARCHAR NOT NULL,
	annotation BIGINT NOT NULL,
	digest VARCHAR NOT NULL,
	CONSTRAINT pk_review_answers PRIMARY KEY (offer_id, annotation),
	CONSTRAINT fk_review_answers_offer_id FOREIGN KEY(offer_id) REFERENCES review_offers (id) ON DELETE CASCADE
);
CREATE TABLE review_bookmarks (
	project_id INTEGER NOT NULL,
	revision INTEGER NOT NULL,
	CONSTRAINT pk_review_bookmarks PRIMARY KEY (project_id),
	CONSTRAINT fk_review_bookmarks_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
CREATE TABLE review_copies (
	offer_id VARCHAR NOT NULL,
	task_id INTEGER NOT NULL,
	start INTEGER NOT NULL,
	position INTEGER NOT NULL,
	"key" VARCHAR NOT NULL,
	sentence INTEGER NOT NULL,
	CONSTRAINT pk_review_copies PRIMARY KEY (offer_id, task_id, start),
	CONSTRAINT fk_review_copies_offer_id FOREIGN KEY(offer_id) REFERENCES review_offers (id) ON DELETE CASCADE,
	CONSTRAINT fk_review_copies_task_id FOREIGN KEY(task_id) REFERENCES tasks (id) ON DELETE CASCADE
);
CREATE TABLE review_offers (
	id VARCHAR NOT NULL,
	project_id INTEGER NOT NULL,
	companion_id INTEGER NOT NULL,
	number BIGINT,
	asked BOOLEAN NOT NULL,
	seed_task_id INTEGER,
	seed_start INTEGER NOT NULL,
	seed_key VARCHAR NOT NULL,
	seed_sentence INTEGER NOT NULL,
	seed JSON NOT NULL,
	label JSON,
	created_at DOUBLE NOT NULL,
	answered BOOLEAN NOT NULL,
	withdrawn_at DOUBLE,
	shown VARCHAR,
	settled BOOLEAN NOT NULL,
	CONSTRAINT pk_review_offers PRIMARY KEY (id),
	CONSTRAINT fk_review_offers_companion_id FOREIGN KEY(companion_id) REFERENCES projects (id) ON DELETE CASCADE,
	CONSTRAINT fk_review_offers_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE,
	CONSTRAINT fk_review_offers_seed_task_id FOREIGN KEY(seed_task_id) REFERENCES tasks (id) ON DELETE CASCADE
);
CREATE TABLE review_questions (
	task_id INTEGER NOT NULL,
	start INTEGER NOT NULL,
	"end" INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	asked_at DOUBLE NOT NULL,
	CONSTRAINT pk_review_questions PRIMARY KEY (task_id, start),
	CONSTRAINT fk_review_questions_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE,
	CONSTRAINT fk_review_questions_task_id FOREIGN KEY(task_id) REFERENCES tasks (id) ON DELETE CASCADE
);
CREATE TABLE review_rows (
	offer_id VARCHAR NOT NULL,
	position INTEGER NOT NULL,
	digest BIGINT NOT NULL,
	task_id INTEGER,
	start INTEGER NOT NULL,
	"before" JSON NOT NULL,
	quote JSON NOT NULL,
	"after" JSON NOT NULL,
	copies INTEGER NOT NULL,
	odds DOUBLE,
	ticked BOOLEAN NOT NULL,
	kept BOOLEAN,
	refused JSON,
	CONSTRAINT pk_review_rows PRIMARY KEY (offer_id, position),
	CONSTRAINT fk_review_rows_offer_id FOREIGN KEY(offer_id) REFERENCES review_offers (id) ON DELETE CASCADE,
	CONSTRAINT fk_review_rows_task_id FOREIGN KEY(task_id) REFERENCES tasks (id) ON DELETE CASCADE
);
CREATE TABLE tasks (
	id INTEGER NOT NULL,
	project_id INTEGER NOT NULL,
	number BIGINT NOT NULL,
	title JSON NOT NULL,
	digest VARCHAR NOT NULL,
	problem VARCHAR,
	awaits_file BOOLEAN NOT NULL,
	overlap INTEGER NOT NULL,
	done BOOLEAN NOT NULL,
	revision INTEGER NOT NULL,
	updated_at DOUBLE NOT NULL,
	created_at DOUBLE,
	synced_at DOUBLE,
	deleted_at DOUBLE,
	prediction VARCHAR,
	predicted_revision INTEGER NOT NULL,
	score DOUBLE NOT NULL,
	offered INTEGER NOT NULL,
	length INTEGER NOT NULL,
	probed INTEGER,
	fetched JSON,
	data JSON NOT NULL,
	CONSTRAINT pk_tasks PRIMARY KEY (id),
	CONSTRAINT fk_tasks_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE,
	CONSTRAINT uq_tasks_project_id_number UNIQUE (project_id, number)
);
INSERT INTO "tasks" VALUES(1,1,1,'"Task 1"','599516d08c6b6afc',NULL,0,1,1,3,1777626001.0,NULL,NULL,NULL,NULL,0,0.0,0,27,NULL,NULL,'{"decision": "The roof leaked.\r\n\r\n\u672c\u9662\u4e88\u4ee5\u652f\u6301\u3002"}');
INSERT INTO "tasks" VALUES(2,1,2,'"Task 2"','599516d08c6b6afc',NULL,0,1,0,9,1777626002.0,NULL,NULL,NULL,NULL,0,0.0,0,27,NULL,NULL,'{"decision": "The roof leaked.\r\n\r\n\u672c\u9662\u4e88\u4ee5\u652f\u6301\u3002"}');
INSERT INTO "tasks" VALUES(3,1,3,'""','',NULL,0,1,1,5,1777626003.0,NULL,NULL,1.79891111408119678495e+09,NULL,0,0.0,0,27,NULL,NULL,'{}');
CREATE TABLE versions (
	project_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	state VARCHAR NOT NULL,
	reason VARCHAR NOT NULL,
	pinned BOOLEAN NOT NULL,
	encoder VARCHAR,
	revision INTEGER NOT NULL,
	examples INTEGER NOT NULL,
	score DOUBLE,
	details JSON NOT NULL,
	created_at DOUBLE NOT NULL,
	changed_at DOUBLE NOT NULL,
	CONSTRAINT pk_versions PRIMARY KEY (project_id, number),
	CONSTRAINT fk_versions_project_id FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
INSERT INTO "versions" VALUES(1,1,'serving','',0,'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',11,3,3.33333333333333314829e-01,'{"labels": ["Evidence", "Finding", "Rule"], "evaluation": {"documents": 1, "sentences": 2, "macro_f1": 0.3333333333333333, "accuracy": 0.5, "calibration_error": 0.06712013483047485, "labels": {"Evidence": {"precision": 0.5, "recall": 1.0, "f1": 0.6666666666666666, "support": 1}, "Finding": {"precision": 0.0, "recall": 0.0, "f1": 0.0, "support": 1}}, "optimistic": true, "unassisted": null}}',1.79891111795866394038e+09,1.79891111795866394038e+09);
CREATE TABLE visits (
	id VARCHAR NOT NULL,
	sealed VARCHAR NOT NULL,
	studio_url VARCHAR NOT NULL,
	user BIGINT NOT NULL,
	name JSON NOT NULL,
	projects JSON NOT NULL,
	checked_at DOUBLE NOT NULL,
	expires_at DOUBLE NOT NULL,
	CONSTRAINT pk_visits PRIMARY KEY (id)
);
CREATE INDEX ix_tasks_project_id_done_number ON tasks (project_id, done, number);
CREATE INDEX ix_tasks_project_id_revision ON tasks (project_id, revision);
CREATE INDEX ix_annotations_task_id ON annotations (task_id);
CREATE INDEX ix_batches_project_id ON batches (project_id);
CREATE INDEX ix_review_offers_companion_id_settled ON review_offers (companion_id, settled);
CREATE INDEX ix_review_offers_number ON review_offers (number);
CREATE INDEX ix_review_offers_project_id ON review_offers (project_id);
CREATE INDEX ix_review_offers_seed_task_id ON review_offers (seed_task_id);
CREATE INDEX ix_review_questions_project_id ON review_questions (project_id);
CREATE INDEX ix_batch_labels_task_id ON batch_labels (task_id);
CREATE INDEX ix_review_copies_task_id ON review_copies (task_id);
CREATE INDEX ix_review_rows_digest ON review_rows (digest);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('projects',1);
COMMIT;
