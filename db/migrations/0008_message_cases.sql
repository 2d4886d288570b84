CREATE TABLE `message_cases` (
	`case_id` text NOT NULL,
	`message_id` text NOT NULL,
	`batch_id` text NOT NULL,
	PRIMARY KEY(`case_id`, `message_id`),
	FOREIGN KEY (`case_id`) REFERENCES `cases`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`message_id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE INDEX `message_cases_message` ON `message_cases` (`message_id`);--> statement-breakpoint
ALTER TABLE `batches` ADD `plan_id` text;--> statement-breakpoint
ALTER TABLE `messages` ADD `summary` text;