-- Triggers, which drizzle-kit cannot express. A migration that rebuilds a table must make its triggers again.

CREATE TRIGGER events_no_update BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;

CREATE TRIGGER events_no_delete BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;

CREATE TRIGGER reviews_no_update BEFORE UPDATE ON reviews
BEGIN SELECT RAISE(ABORT, 'reviews are append-only'); END;

CREATE TRIGGER reviews_no_delete BEFORE DELETE ON reviews
BEGIN SELECT RAISE(ABORT, 'reviews are append-only'); END;

CREATE TRIGGER assertions_no_update BEFORE UPDATE ON assertions
BEGIN SELECT RAISE(ABORT, 'assertions are append-only'); END;

CREATE TRIGGER assertions_no_delete BEFORE DELETE ON assertions
BEGIN SELECT RAISE(ABORT, 'assertions are append-only'); END;

CREATE TRIGGER grants_no_update BEFORE UPDATE ON grants
BEGIN SELECT RAISE(ABORT, 'grants are append-only'); END;

CREATE TRIGGER grants_no_delete BEFORE DELETE ON grants
BEGIN SELECT RAISE(ABORT, 'grants are append-only'); END;

CREATE TRIGGER revocations_no_update BEFORE UPDATE ON revocations
BEGIN SELECT RAISE(ABORT, 'revocations are append-only'); END;

CREATE TRIGGER revocations_no_delete BEFORE DELETE ON revocations
BEGIN SELECT RAISE(ABORT, 'revocations are append-only'); END;

CREATE TRIGGER submissions_no_update BEFORE UPDATE ON submissions
BEGIN SELECT RAISE(ABORT, 'submissions are append-only'); END;

CREATE TRIGGER submissions_no_delete BEFORE DELETE ON submissions
BEGIN SELECT RAISE(ABORT, 'submissions are append-only'); END;

CREATE TRIGGER cases_no_delete BEFORE DELETE ON cases
BEGIN SELECT RAISE(ABORT, 'cases are never deleted'); END;

CREATE TRIGGER tasks_no_delete BEFORE DELETE ON tasks
BEGIN SELECT RAISE(ABORT, 'tasks are never deleted'); END;

CREATE TRIGGER claims_no_delete BEFORE DELETE ON claims
BEGIN SELECT RAISE(ABORT, 'claims are never deleted'); END;

CREATE TRIGGER claims_stay_ended BEFORE UPDATE ON claims WHEN old.ended_at IS NOT NULL
BEGIN SELECT RAISE(ABORT, 'an ended claim cannot change'); END;

CREATE TRIGGER cases_derive AFTER INSERT ON cases
BEGIN
  INSERT INTO card_counts VALUES ('case', new.lane, new.domain, new.sensitivity, 1)
    ON CONFLICT DO UPDATE SET count = count + 1;
  INSERT INTO note_links (card_id, path) SELECT DISTINCT new.id, value ->> 'path' FROM json_each(new.note_refs);
END;

CREATE TRIGGER cases_recount AFTER UPDATE OF lane, domain, sensitivity ON cases
BEGIN
  UPDATE card_counts SET count = count - 1
    WHERE kind = 'case' AND state = old.lane AND domain = old.domain AND sensitivity = old.sensitivity;
  INSERT INTO card_counts VALUES ('case', new.lane, new.domain, new.sensitivity, 1)
    ON CONFLICT DO UPDATE SET count = count + 1;
END;

CREATE TRIGGER cases_relink AFTER UPDATE OF note_refs ON cases
BEGIN
  DELETE FROM note_links WHERE card_id = old.id;
  INSERT INTO note_links (card_id, path) SELECT DISTINCT new.id, value ->> 'path' FROM json_each(new.note_refs);
END;

CREATE TRIGGER tasks_derive AFTER INSERT ON tasks
BEGIN
  INSERT INTO card_counts VALUES ('task', new.status, new.domain, new.sensitivity, 1)
    ON CONFLICT DO UPDATE SET count = count + 1;
  INSERT INTO note_links (card_id, path) SELECT DISTINCT new.id, value ->> 'path' FROM json_each(new.note_refs);
END;

CREATE TRIGGER tasks_recount AFTER UPDATE OF status, domain, sensitivity ON tasks
BEGIN
  UPDATE card_counts SET count = count - 1
    WHERE kind = 'task' AND state = old.status AND domain = old.domain AND sensitivity = old.sensitivity;
  INSERT INTO card_counts VALUES ('task', new.status, new.domain, new.sensitivity, 1)
    ON CONFLICT DO UPDATE SET count = count + 1;
END;

CREATE TRIGGER tasks_relink AFTER UPDATE OF note_refs ON tasks
BEGIN
  DELETE FROM note_links WHERE card_id = old.id;
  INSERT INTO note_links (card_id, path) SELECT DISTINCT new.id, value ->> 'path' FROM json_each(new.note_refs);
END;

CREATE TRIGGER note_links_watch AFTER INSERT ON note_links
BEGIN
  INSERT INTO linked_notes (path, state) VALUES (new.path, 'new') ON CONFLICT DO NOTHING;
END;
