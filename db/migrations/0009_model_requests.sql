CREATE TABLE `model_requests` (
	`id` text PRIMARY KEY NOT NULL,
	`created_at` text NOT NULL,
	`purpose` text NOT NULL,
	`message_id` text,
	`batch_id` text,
	`outcome` text,
	`input_tokens` integer,
	`output_tokens` integer,
	`cost_usd` real
) STRICT;
--> statement-breakpoint
CREATE INDEX `model_requests_made` ON `model_requests` (`created_at`);--> statement-breakpoint
CREATE INDEX `model_requests_message` ON `model_requests` (`message_id`);