ALTER TABLE `tasks` ADD `due_at` text;--> statement-breakpoint
ALTER TABLE `tasks` ADD `missed_on` text;--> statement-breakpoint
ALTER TABLE `tasks` ADD `series` text;--> statement-breakpoint
ALTER TABLE `tasks` ADD `exceptions` text;--> statement-breakpoint
-- An owner who chose which nudges to get could not yet choose those at a to-do's time.
UPDATE `settings` SET `value` = json_insert(`value`, '$[#]', 'time') WHERE `name` = 'nudgeKinds' AND `value` <> '[]';
