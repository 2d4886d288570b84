-- Cards are now counted when they are listed, so the triggers that kept running counts go.

DROP TRIGGER cases_recount;
DROP TRIGGER cases_derive;
CREATE TRIGGER cases_derive AFTER INSERT ON cases
BEGIN
  INSERT INTO note_links (card_id, path) SELECT DISTINCT new.id, value ->> 'path' FROM json_each(new.note_refs);
END;

DROP TRIGGER tasks_recount;
DROP TRIGGER tasks_derive;
CREATE TRIGGER tasks_derive AFTER INSERT ON tasks
BEGIN
  INSERT INTO note_links (card_id, path) SELECT DISTINCT new.id, value ->> 'path' FROM json_each(new.note_refs);
END;

DROP TABLE `card_counts`;--> statement-breakpoint
DROP INDEX `cases_domain_order`;--> statement-breakpoint
DROP INDEX `tasks_domain`;--> statement-breakpoint
DROP INDEX `tasks_domain_recent`;--> statement-breakpoint
DROP INDEX `tasks_aside`;--> statement-breakpoint
DROP INDEX `tasks_recent`;--> statement-breakpoint
DROP INDEX `tasks_for_agents`;--> statement-breakpoint
DROP INDEX `tasks_review_queue`;--> statement-breakpoint
DROP INDEX `tasks_due`;--> statement-breakpoint
DROP INDEX `tasks_repeating`;--> statement-breakpoint
DROP INDEX `tasks_someday`;--> statement-breakpoint
DROP INDEX `tasks_doable`;--> statement-breakpoint
DROP INDEX `tasks_tracking`;--> statement-breakpoint
DROP INDEX `tasks_planned`;--> statement-breakpoint
DROP INDEX `tasks_need_owner`;--> statement-breakpoint
DROP INDEX `tasks_private_work`;--> statement-breakpoint
DROP INDEX `tasks_tagged`;--> statement-breakpoint
DROP INDEX `tasks_assigned`;--> statement-breakpoint
CREATE INDEX `tasks_recent` ON `tasks` (`status`,`moved_at`,`number`,`domain`,`sensitivity`,`priority`);--> statement-breakpoint
CREATE INDEX `tasks_for_agents` ON `tasks` (`status`,`priority`,due_on is null,`due_on`) WHERE status = 'ready' and someday = 0 and execution_mode not in ('human_only', 'blocked_until_user');--> statement-breakpoint
CREATE INDEX `tasks_review_queue` ON `tasks` (`status`,-effective_risk,`moved_at`) WHERE status = 'submitted';--> statement-breakpoint
CREATE INDEX `tasks_due` ON `tasks` (`status`,`due_on`,`lead_days`) WHERE due_on is not null and (status = 'draft' or status = 'ready' or status = 'claimed' or status = 'active' or status = 'waiting' or status = 'blocked' or status = 'submitted');--> statement-breakpoint
CREATE INDEX `tasks_repeating` ON `tasks` (`status`,`due_on`) WHERE repeat is not null and (status = 'draft' or status = 'ready' or status = 'claimed' or status = 'active' or status = 'waiting' or status = 'blocked' or status = 'submitted');--> statement-breakpoint
CREATE INDEX `tasks_someday` ON `tasks` (`someday`,`status`) WHERE someday = 1 and (status = 'draft' or status = 'ready' or status = 'claimed' or status = 'active' or status = 'waiting' or status = 'blocked' or status = 'submitted');--> statement-breakpoint
CREATE INDEX `tasks_doable` ON `tasks` (`execution_mode`,`status`,`priority`) WHERE someday = 0 and execution_mode = 'human_only' and (status = 'ready' or status = 'claimed' or status = 'active');--> statement-breakpoint
CREATE INDEX `tasks_tracking` ON `tasks` (`tracked_line`) WHERE tracked_line is not null and status <> 'cancelled';--> statement-breakpoint
CREATE INDEX `tasks_planned` ON `tasks` (`status`,`planned_on`) WHERE planned_on is not null and (status = 'draft' or status = 'ready' or status = 'claimed' or status = 'active' or status = 'waiting' or status = 'blocked' or status = 'submitted');--> statement-breakpoint
CREATE INDEX `tasks_need_owner` ON `tasks` (`moved_at`) WHERE (needs_owner = 1 or (execution_mode = 'blocked_until_user' and status = 'ready'));--> statement-breakpoint
CREATE INDEX `tasks_private_work` ON `tasks` (`sensitivity`,`status`) WHERE sensitivity = 1 and not (execution_mode = 'human_only' and review_gate is 'none') and (status = 'draft' or status = 'ready' or status = 'claimed' or status = 'active' or status = 'waiting' or status = 'blocked' or status = 'submitted');--> statement-breakpoint
CREATE INDEX `tasks_tagged` ON `tasks` (`status`,`number`,`tags`) WHERE tags <> '[]';--> statement-breakpoint
CREATE INDEX `tasks_assigned` ON `tasks` (`assignee`,`status`) WHERE assignee is not null;--> statement-breakpoint
CREATE INDEX `claims_held` ON `claims` (`holder_id`,`ended_at`) WHERE ended_at is null;