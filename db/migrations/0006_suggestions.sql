CREATE TABLE `suggestions` (
	`number` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`message_id` text NOT NULL,
	`batch_id` text NOT NULL,
	`state` text NOT NULL,
	`case_id` text,
	`task_id` text,
	`step` text NOT NULL,
	`said_by` text NOT NULL,
	`reason` text NOT NULL,
	`created_at` text NOT NULL,
	FOREIGN KEY (`message_id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`case_id`) REFERENCES `cases`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`task_id`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `suggestions_id_unique` ON `suggestions` (`id`);--> statement-breakpoint
CREATE INDEX `suggestions_open` ON `suggestions` (`number`) WHERE state = 'open';--> statement-breakpoint
CREATE INDEX `suggestions_message` ON `suggestions` (`message_id`);--> statement-breakpoint
CREATE INDEX `suggestions_case` ON `suggestions` (`case_id`);--> statement-breakpoint
CREATE INDEX `suggestions_task` ON `suggestions` (`task_id`);