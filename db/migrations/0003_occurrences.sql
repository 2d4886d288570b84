ALTER TABLE `tasks` ADD `due_at` text;--> statement-breakpoint
ALTER TABLE `tasks` ADD `missed_on` text;--> statement-breakpoint
ALTER TABLE `tasks` ADD `series` text;--> statement-breakpoint
ALTER TABLE `tasks` ADD `exceptions` text;