CREATE TABLE `queued_messages` (
	`id` text PRIMARY KEY NOT NULL,
	`occurred_at` text NOT NULL,
	`parties` text NOT NULL,
	`lanes` text NOT NULL,
	`mailbox` text,
	`is_agreed` integer NOT NULL,
	`is_in_inbox` integer NOT NULL,
	FOREIGN KEY (`id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE INDEX `queued_messages_order` ON `queued_messages` (`mailbox`,`occurred_at`);--> statement-breakpoint
CREATE INDEX `messages_in_thread` ON `messages` (`thread`,`occurred_at`);