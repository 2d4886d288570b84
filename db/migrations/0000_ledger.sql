CREATE TABLE `cases` (
	`number` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`title` text NOT NULL,
	`domain` text NOT NULL,
	`project_key` text,
	`tags` text NOT NULL,
	`sensitivity` integer NOT NULL,
	`note_refs` text NOT NULL,
	`source_refs` text NOT NULL,
	`priority` text NOT NULL,
	`due_on` text,
	`created_by` text NOT NULL,
	`last_changed_by` text NOT NULL,
	`created_at` text NOT NULL,
	`updated_at` text NOT NULL,
	`version` integer NOT NULL,
	`lane` text NOT NULL,
	`position` text NOT NULL,
	`summary` text NOT NULL,
	FOREIGN KEY (`created_by`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`last_changed_by`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "case_has_title" CHECK("cases"."title" <> ''),
	CONSTRAINT "case_lane_is_known" CHECK(("cases"."lane" = 'todo' or "cases"."lane" = 'doing' or "cases"."lane" = 'waiting' or "cases"."lane" = 'done' or "cases"."lane" = 'someday' or "cases"."lane" = 'paused' or "cases"."lane" = 'dropped' or "cases"."lane" = 'area')),
	CONSTRAINT "case_priority_is_known" CHECK(("cases"."priority" = 'P0' or "cases"."priority" = 'P1' or "cases"."priority" = 'P2' or "cases"."priority" = 'P3')),
	CONSTRAINT "case_sensitivity_is_known" CHECK("cases"."sensitivity" between 0 and 3)
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `cases_id_unique` ON `cases` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `cases_order` ON `cases` (`lane`,`position`);--> statement-breakpoint
CREATE INDEX `cases_domain_order` ON `cases` (`lane`,`domain`,`position`);--> statement-breakpoint
CREATE INDEX `cases_due` ON `cases` (`due_on`) WHERE due_on is not null and not (lane = 'done' or lane = 'dropped');--> statement-breakpoint
CREATE INDEX `cases_tagged` ON `cases` (`tags`) WHERE tags <> '[]';--> statement-breakpoint
CREATE INDEX `cases_hidden` ON `cases` (`sensitivity`) WHERE sensitivity > 0;--> statement-breakpoint
CREATE TABLE `comments` (
	`id` text PRIMARY KEY NOT NULL,
	`card_id` text NOT NULL,
	`author_id` text NOT NULL,
	`created_at` text NOT NULL,
	`text` text NOT NULL,
	FOREIGN KEY (`author_id`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE INDEX `comments_card` ON `comments` (`card_id`);--> statement-breakpoint
CREATE TABLE `dependencies` (
	`task_id` text NOT NULL,
	`depends_on` text NOT NULL,
	PRIMARY KEY(`task_id`, `depends_on`),
	FOREIGN KEY (`task_id`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`depends_on`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "task_is_not_its_own_dependency" CHECK("dependencies"."task_id" <> "dependencies"."depends_on")
) STRICT;
--> statement-breakpoint
CREATE INDEX `dependencies_reverse` ON `dependencies` (`depends_on`);--> statement-breakpoint
CREATE TABLE `tasks` (
	`number` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`title` text NOT NULL,
	`domain` text NOT NULL,
	`project_key` text,
	`tags` text NOT NULL,
	`sensitivity` integer NOT NULL,
	`note_refs` text NOT NULL,
	`source_refs` text NOT NULL,
	`priority` text NOT NULL,
	`due_on` text,
	`created_by` text NOT NULL,
	`last_changed_by` text NOT NULL,
	`created_at` text NOT NULL,
	`updated_at` text NOT NULL,
	`version` integer NOT NULL,
	`status` text NOT NULL,
	`moved_at` text NOT NULL,
	`case_id` text,
	`assignee` text,
	`not_before` text,
	`due_kind` text NOT NULL,
	`planned_on` text,
	`lead_days` integer NOT NULL,
	`estimate_minutes` integer,
	`context` text,
	`someday` integer NOT NULL,
	`repeat` text,
	`owed_to` text,
	`last_done_on` text,
	`past_runs` integer NOT NULL,
	`aside` text,
	`execution_mode` text NOT NULL,
	`review_gate` text,
	`risk_level` text,
	`effective_risk` integer NOT NULL,
	`next_action` text NOT NULL,
	`definition_of_done` text NOT NULL,
	`required_evidence` text NOT NULL,
	`allowed_effects` text NOT NULL,
	`forbidden_effects` text NOT NULL,
	`plan_required` integer NOT NULL,
	`reviews_required` integer NOT NULL,
	`context_version` integer NOT NULL,
	`policy_agents` text NOT NULL,
	`policy_by_person` integer NOT NULL,
	`fence` integer NOT NULL,
	`submission_id` text,
	`disputed` integer NOT NULL,
	`failed_runs` integer NOT NULL,
	`change_requests` integer NOT NULL,
	`wait` text,
	`needs_owner` integer NOT NULL,
	`closeout` text,
	`completed_on` text,
	`dropped_with` text,
	`unverified` integer NOT NULL,
	`imported` integer NOT NULL,
	`tracked_line` text,
	`summary` text NOT NULL,
	FOREIGN KEY (`created_by`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`last_changed_by`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`case_id`) REFERENCES `cases`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`assignee`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`dropped_with`) REFERENCES `cases`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "task_has_title" CHECK("tasks"."title" <> ''),
	CONSTRAINT "task_status_is_known" CHECK(("tasks"."status" = 'draft' or "tasks"."status" = 'ready' or "tasks"."status" = 'claimed' or "tasks"."status" = 'active' or "tasks"."status" = 'waiting' or "tasks"."status" = 'blocked' or "tasks"."status" = 'submitted' or "tasks"."status" = 'accepted' or "tasks"."status" = 'closed' or "tasks"."status" = 'cancelled')),
	CONSTRAINT "task_priority_is_known" CHECK(("tasks"."priority" = 'P0' or "tasks"."priority" = 'P1' or "tasks"."priority" = 'P2' or "tasks"."priority" = 'P3')),
	CONSTRAINT "task_mode_is_known" CHECK(("tasks"."execution_mode" = 'human_only' or "tasks"."execution_mode" = 'blocked_until_user' or "tasks"."execution_mode" = 'agent_suggest' or "tasks"."execution_mode" = 'approval_required' or "tasks"."execution_mode" = 'agent_prepare' or "tasks"."execution_mode" = 'agent_execute_low_risk')),
	CONSTRAINT "task_gate_is_known" CHECK(("tasks"."review_gate" = 'none' or "tasks"."review_gate" = 'peer' or "tasks"."review_gate" = 'human' or "tasks"."review_gate" = 'human_before_effect' or "tasks"."review_gate" = 'human_before_and_after_effect')),
	CONSTRAINT "task_risk_is_known" CHECK("tasks"."effective_risk" between 0 and 3),
	CONSTRAINT "task_sensitivity_is_known" CHECK("tasks"."sensitivity" between 0 and 3),
	CONSTRAINT "repeat_has_occurrence" CHECK("tasks"."repeat" is null or "tasks"."due_on" is not null),
	CONSTRAINT "parked_task_has_wait" CHECK(("tasks"."status" in ('waiting', 'blocked')) = ("tasks"."wait" is not null)),
	CONSTRAINT "submitted_task_has_submission" CHECK("tasks"."status" <> 'submitted' or "tasks"."submission_id" is not null),
	CONSTRAINT "dispute_is_in_review" CHECK(not "tasks"."disputed" or "tasks"."status" = 'submitted')
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `tasks_id_unique` ON `tasks` (`id`);--> statement-breakpoint
CREATE INDEX `tasks_status` ON `tasks` (`status`);--> statement-breakpoint
CREATE INDEX `tasks_domain` ON `tasks` (`domain`);--> statement-breakpoint
CREATE INDEX `tasks_case` ON `tasks` (`case_id`,`status`,`sensitivity`);--> statement-breakpoint
CREATE INDEX `tasks_recent` ON `tasks` (`status`,`moved_at`);--> statement-breakpoint
CREATE INDEX `tasks_domain_recent` ON `tasks` (`status`,`domain`,`moved_at`);--> statement-breakpoint
CREATE INDEX `tasks_for_agents` ON `tasks` (`priority`,due_on is null,`due_on`) WHERE +status = 'ready' and someday = 0 and execution_mode not in ('human_only', 'blocked_until_user');--> statement-breakpoint
CREATE INDEX `tasks_review_queue` ON `tasks` (-effective_risk,`moved_at`) WHERE +status = 'submitted';--> statement-breakpoint
CREATE INDEX `tasks_due` ON `tasks` (`due_on`,`lead_days`) WHERE due_on is not null and (+status = 'draft' or +status = 'ready' or +status = 'claimed' or +status = 'active' or +status = 'waiting' or +status = 'blocked' or +status = 'submitted');--> statement-breakpoint
CREATE INDEX `tasks_repeating` ON `tasks` (`due_on`) WHERE repeat is not null and (+status = 'draft' or +status = 'ready' or +status = 'claimed' or +status = 'active' or +status = 'waiting' or +status = 'blocked' or +status = 'submitted');--> statement-breakpoint
CREATE INDEX `tasks_someday` ON `tasks` (`number`) WHERE someday = 1 and (+status = 'draft' or +status = 'ready' or +status = 'claimed' or +status = 'active' or +status = 'waiting' or +status = 'blocked' or +status = 'submitted');--> statement-breakpoint
CREATE INDEX `tasks_aside` ON `tasks` (`someday`) WHERE aside is not null;--> statement-breakpoint
CREATE INDEX `tasks_doable` ON `tasks` (`priority`) WHERE someday = 0 and execution_mode = 'human_only' and (+status = 'ready' or +status = 'claimed' or +status = 'active');--> statement-breakpoint
CREATE INDEX `tasks_finished` ON `tasks` (case when completed_on is null then last_done_on else completed_on end) WHERE (completed_on is not null or last_done_on is not null);--> statement-breakpoint
CREATE INDEX `tasks_tracking` ON `tasks` (`tracked_line`) WHERE tracked_line is not null and +status <> 'cancelled';--> statement-breakpoint
CREATE INDEX `tasks_planned` ON `tasks` (`planned_on`) WHERE planned_on is not null and (+status = 'draft' or +status = 'ready' or +status = 'claimed' or +status = 'active' or +status = 'waiting' or +status = 'blocked' or +status = 'submitted');--> statement-breakpoint
CREATE INDEX `tasks_chase` ON `tasks` (wait ->> 'chaseOn') WHERE wait is not null and needs_owner = 0;--> statement-breakpoint
CREATE INDEX `tasks_need_owner` ON `tasks` (`moved_at`) WHERE (needs_owner = 1 or (execution_mode = 'blocked_until_user' and +status = 'ready'));--> statement-breakpoint
CREATE INDEX `tasks_hidden` ON `tasks` (`sensitivity`) WHERE sensitivity > 0;--> statement-breakpoint
CREATE INDEX `tasks_tagged` ON `tasks` (`tags`) WHERE tags <> '[]';--> statement-breakpoint
CREATE INDEX `tasks_assigned` ON `tasks` (`assignee`) WHERE assignee is not null;--> statement-breakpoint
CREATE INDEX `tasks_dropped` ON `tasks` (`dropped_with`) WHERE dropped_with is not null;--> statement-breakpoint
CREATE TABLE `templates` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`policy` text NOT NULL
) STRICT;
--> statement-breakpoint
CREATE TABLE `card_counts` (
	`kind` text NOT NULL,
	`state` text NOT NULL,
	`domain` text NOT NULL,
	`sensitivity` integer NOT NULL,
	`priority` text NOT NULL,
	`count` integer NOT NULL,
	PRIMARY KEY(`kind`, `state`, `domain`, `sensitivity`, `priority`)
) STRICT;
--> statement-breakpoint
CREATE TABLE `note_links` (
	`card_id` text NOT NULL,
	`path` text NOT NULL,
	PRIMARY KEY(`path`, `card_id`)
) STRICT;
--> statement-breakpoint
CREATE INDEX `note_links_card` ON `note_links` (`card_id`);--> statement-breakpoint
CREATE TABLE `events` (
	`position` integer PRIMARY KEY NOT NULL,
	`stream` text NOT NULL,
	`sequence` integer NOT NULL,
	`type` text NOT NULL,
	`actor_id` text NOT NULL,
	`channel` text NOT NULL,
	`grant_id` text,
	`at` text NOT NULL,
	`correlation_id` text NOT NULL,
	`previous_hash` text,
	`hash` text NOT NULL,
	`payload_digest` text NOT NULL,
	`payload` text NOT NULL,
	FOREIGN KEY (`actor_id`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`grant_id`) REFERENCES `grants`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "event_channel_is_known" CHECK(("events"."channel" = 'browser' or "events"."channel" = 'api' or "events"."channel" = 'mcp' or "events"."channel" = 'cli' or "events"."channel" = 'system')),
	CONSTRAINT "only_first_event_is_unchained" CHECK(("events"."sequence" = 1) = ("events"."previous_hash" is null))
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `events_stream` ON `events` (`stream`,`sequence`);--> statement-breakpoint
CREATE INDEX `events_correlation` ON `events` (`correlation_id`);--> statement-breakpoint
CREATE TABLE `floors` (
	`name` text PRIMARY KEY NOT NULL,
	`value` integer NOT NULL
) STRICT;
--> statement-breakpoint
CREATE TABLE `idempotency_keys` (
	`participant_id` text NOT NULL,
	`key` text NOT NULL,
	`request_digest` text NOT NULL,
	`created_at` text NOT NULL,
	`answer` text,
	PRIMARY KEY(`participant_id`, `key`),
	FOREIGN KEY (`participant_id`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE INDEX `idempotency_keys_age` ON `idempotency_keys` (`created_at`);--> statement-breakpoint
CREATE TABLE `settings` (
	`name` text PRIMARY KEY NOT NULL,
	`value` text
) STRICT;
--> statement-breakpoint
CREATE TABLE `credentials` (
	`id` text PRIMARY KEY NOT NULL,
	`participant_id` text NOT NULL,
	`kind` text NOT NULL,
	`secret_digest` text NOT NULL,
	`proof_digest` text,
	`created_at` text NOT NULL,
	`last_used_at` text NOT NULL,
	`expires_at` text,
	FOREIGN KEY (`participant_id`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "credential_kind_is_known" CHECK(("credentials"."kind" = 'session' or "credentials"."kind" = 'token' or "credentials"."kind" = 'owner_key' or "credentials"."kind" = 'code')),
	CONSTRAINT "session_has_proof" CHECK(("credentials"."kind" = 'session') = ("credentials"."proof_digest" is not null))
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `credentials_secretDigest_unique` ON `credentials` (`secret_digest`);--> statement-breakpoint
CREATE INDEX `credentials_participant` ON `credentials` (`participant_id`);--> statement-breakpoint
CREATE TABLE `grants` (
	`id` text PRIMARY KEY NOT NULL,
	`holder_id` text NOT NULL,
	`parent_id` text,
	`role` text,
	`actions` text NOT NULL,
	`targets` text NOT NULL,
	`fields` text,
	`standing` text,
	`expires_at` text,
	`max_risk` integer NOT NULL,
	`max_sensitivity` integer NOT NULL,
	`depth` integer NOT NULL,
	`created_by` text NOT NULL,
	`created_at` text NOT NULL,
	FOREIGN KEY (`holder_id`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`parent_id`) REFERENCES `grants`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`created_by`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "grant_role_is_known" CHECK(("grants"."role" = 'owner' or "grants"."role" = 'observer' or "grants"."role" = 'reviewer' or "grants"."role" = 'worker' or "grants"."role" = 'operator')),
	CONSTRAINT "grant_risk_is_known" CHECK("grants"."max_risk" between 0 and 3),
	CONSTRAINT "grant_sensitivity_is_known" CHECK("grants"."max_sensitivity" between 0 and 3)
) STRICT;
--> statement-breakpoint
CREATE INDEX `grants_holder` ON `grants` (`holder_id`);--> statement-breakpoint
CREATE INDEX `grants_parent` ON `grants` (`parent_id`);--> statement-breakpoint
CREATE TABLE `participants` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`name_key` text NOT NULL,
	`kind` text NOT NULL,
	`role` text NOT NULL,
	`paused` integer NOT NULL,
	`created_at` text NOT NULL,
	`retired_at` text,
	`successor_id` text,
	`last_seen_at` text,
	`contract` text,
	FOREIGN KEY (`successor_id`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "participant_kind_is_known" CHECK(("participants"."kind" = 'person' or "participants"."kind" = 'agent' or "participants"."kind" = 'system'))
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `participants_name` ON `participants` (`name_key`) WHERE retired_at is null;--> statement-breakpoint
CREATE TABLE `refusals` (
	`id` integer PRIMARY KEY NOT NULL,
	`actor_id` text,
	`operation` text NOT NULL,
	`code` text NOT NULL,
	`times` integer NOT NULL,
	`first_at` text NOT NULL,
	`at` text NOT NULL,
	`detail` text NOT NULL,
	FOREIGN KEY (`actor_id`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE INDEX `refusals_actor` ON `refusals` (`actor_id`);--> statement-breakpoint
CREATE TABLE `revocations` (
	`id` text PRIMARY KEY NOT NULL,
	`grant_id` text NOT NULL,
	`reason` text NOT NULL,
	`created_by` text NOT NULL,
	`created_at` text NOT NULL,
	FOREIGN KEY (`grant_id`) REFERENCES `grants`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`created_by`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `revocations_grantId_unique` ON `revocations` (`grant_id`);--> statement-breakpoint
CREATE TABLE `claims` (
	`id` text PRIMARY KEY NOT NULL,
	`task_id` text NOT NULL,
	`holder_id` text NOT NULL,
	`grant_id` text NOT NULL,
	`fence` integer NOT NULL,
	`scope` text NOT NULL,
	`context_version` integer NOT NULL,
	`lease_seconds` integer NOT NULL,
	`leased_at` text NOT NULL,
	`lease_until` text,
	`run_deadline` text,
	`last_heartbeat_at` text NOT NULL,
	`ended_at` text,
	`ending` text,
	`progress` text,
	`policy` text NOT NULL,
	`plan` text,
	FOREIGN KEY (`task_id`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`holder_id`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`grant_id`) REFERENCES `grants`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "claim_scope_is_known" CHECK(("claims"."scope" = 'suggest' or "claims"."scope" = 'prepare' or "claims"."scope" = 'execute')),
	CONSTRAINT "claim_ending_is_known" CHECK(("claims"."ending" = 'submitted' or "claims"."ending" = 'released' or "claims"."ending" = 'failed' or "claims"."ending" = 'expired' or "claims"."ending" = 'revoked')),
	CONSTRAINT "ended_claim_says_how" CHECK(("claims"."ended_at" is null) = ("claims"."ending" is null)),
	CONSTRAINT "lease_ends_by_run_deadline" CHECK("claims"."lease_until" <= "claims"."run_deadline")
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `claims_one_live_per_task` ON `claims` (`task_id`) WHERE ended_at is null;--> statement-breakpoint
CREATE UNIQUE INDEX `claims_fence` ON `claims` (`task_id`,`fence`);--> statement-breakpoint
CREATE INDEX `claims_running_out` ON `claims` (`lease_until`) WHERE ended_at is null;--> statement-breakpoint
CREATE INDEX `claims_holder` ON `claims` (`holder_id`,`leased_at`);--> statement-breakpoint
CREATE INDEX `claims_started` ON `claims` (`leased_at`);--> statement-breakpoint
CREATE TABLE `evidence` (
	`id` text PRIMARY KEY NOT NULL,
	`task_id` text NOT NULL,
	`claim_id` text NOT NULL,
	`type` text NOT NULL,
	`check` text NOT NULL,
	`check_detail` text,
	`checked_digest` text,
	`checked_note` text,
	`exit_code` integer,
	`digest` text,
	`created_by` text NOT NULL,
	`created_at` text NOT NULL,
	`location` text NOT NULL,
	`description` text NOT NULL,
	`verification_method` text NOT NULL,
	FOREIGN KEY (`task_id`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`claim_id`) REFERENCES `claims`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`created_by`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "evidence_type_is_known" CHECK(("evidence"."type" = 'command' or "evidence"."type" = 'commit' or "evidence"."type" = 'pull_request' or "evidence"."type" = 'file' or "evidence"."type" = 'note' or "evidence"."type" = 'url' or "evidence"."type" = 'screenshot' or "evidence"."type" = 'readback' or "evidence"."type" = 'confirmation')),
	CONSTRAINT "evidence_check_is_known" CHECK(("evidence"."check" = 'passed' or "evidence"."check" = 'failed' or "evidence"."check" = 'unchecked'))
) STRICT;
--> statement-breakpoint
CREATE INDEX `evidence_task` ON `evidence` (`task_id`);--> statement-breakpoint
CREATE TABLE `handoffs` (
	`id` text PRIMARY KEY NOT NULL,
	`task_id` text NOT NULL,
	`claim_id` text NOT NULL,
	`created_at` text NOT NULL,
	`settled_at` text,
	`reason` text NOT NULL,
	`notes` text NOT NULL,
	FOREIGN KEY (`task_id`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`claim_id`) REFERENCES `claims`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `handoffs_claimId_unique` ON `handoffs` (`claim_id`);--> statement-breakpoint
CREATE INDEX `handoffs_task` ON `handoffs` (`task_id`);--> statement-breakpoint
CREATE INDEX `handoffs_open` ON `handoffs` (`claim_id`) WHERE settled_at is null;--> statement-breakpoint
CREATE TABLE `model_calls` (
	`id` text PRIMARY KEY NOT NULL,
	`claim_id` text NOT NULL,
	`provider` text NOT NULL,
	`model_asked` text,
	`model_used` text NOT NULL,
	`input_tokens` integer,
	`output_tokens` integer,
	`cost_usd` real,
	`prompt_digest` text,
	`response_digest` text,
	`created_at` text NOT NULL,
	FOREIGN KEY (`claim_id`) REFERENCES `claims`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE INDEX `model_calls_claim` ON `model_calls` (`claim_id`);--> statement-breakpoint
CREATE TABLE `reviews` (
	`id` text PRIMARY KEY NOT NULL,
	`task_id` text NOT NULL,
	`submission_id` text NOT NULL,
	`reviewer_id` text NOT NULL,
	`decision` text NOT NULL,
	`evidence_ids` text NOT NULL,
	`supersedes` text NOT NULL,
	`late` integer NOT NULL,
	`changed_evidence_ids` text NOT NULL,
	`authenticated_by` text NOT NULL,
	`created_at` text NOT NULL,
	`clause_comments` text NOT NULL,
	`comment` text NOT NULL,
	FOREIGN KEY (`task_id`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`submission_id`) REFERENCES `submissions`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`reviewer_id`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "review_decision_is_known" CHECK(("reviews"."decision" = 'approve' or "reviews"."decision" = 'request_changes' or "reviews"."decision" = 'reject'))
) STRICT;
--> statement-breakpoint
CREATE INDEX `reviews_task` ON `reviews` (`task_id`);--> statement-breakpoint
CREATE TABLE `submissions` (
	`id` text PRIMARY KEY NOT NULL,
	`task_id` text NOT NULL,
	`claim_id` text NOT NULL,
	`context_version` integer NOT NULL,
	`outcome` text NOT NULL,
	`created_by` text NOT NULL,
	`created_at` text NOT NULL,
	`clauses` text NOT NULL,
	`affected` text NOT NULL,
	`risks` text NOT NULL,
	`summary` text NOT NULL,
	`verification` text NOT NULL,
	FOREIGN KEY (`task_id`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`claim_id`) REFERENCES `claims`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`created_by`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "submission_outcome_is_known" CHECK(("submissions"."outcome" = 'complete' or "submissions"."outcome" = 'incomplete' or "submissions"."outcome" = 'failed'))
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `submissions_claimId_unique` ON `submissions` (`claim_id`);--> statement-breakpoint
CREATE INDEX `submissions_task` ON `submissions` (`task_id`);--> statement-breakpoint
CREATE INDEX `submissions_made` ON `submissions` (`created_at`);--> statement-breakpoint
CREATE TABLE `linked_notes` (
	`path` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`identity` text,
	`digest` text
) STRICT;
--> statement-breakpoint
CREATE INDEX `linked_notes_state` ON `linked_notes` (`state`);--> statement-breakpoint
CREATE TABLE `note_writes` (
	`number` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`action` text NOT NULL,
	`vault_path` text NOT NULL,
	`path` text NOT NULL,
	`name_key` text NOT NULL,
	`card_id` text,
	`batch_id` text,
	`edit` text,
	`message_id` text,
	`makes_entity` integer DEFAULT false NOT NULL,
	`state` text NOT NULL,
	`detail` text,
	`attempt` text,
	`created_by` text NOT NULL,
	`created_at` text NOT NULL,
	FOREIGN KEY (`created_by`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "note_write_state_is_known" CHECK(("note_writes"."state" = 'pending' or "note_writes"."state" = 'written' or "note_writes"."state" = 'failed' or "note_writes"."state" = 'undoing' or "note_writes"."state" = 'undone' or "note_writes"."state" = 'kept'))
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `note_writes_id_unique` ON `note_writes` (`id`);--> statement-breakpoint
CREATE INDEX `note_writes_unfinished` ON `note_writes` (`state`,`number`) WHERE state in ('pending', 'undoing');--> statement-breakpoint
CREATE INDEX `note_writes_ahead` ON `note_writes` (`number`) WHERE state = 'pending' and (action <> 'log' or edit is null);--> statement-breakpoint
CREATE INDEX `note_writes_name` ON `note_writes` (`name_key`);--> statement-breakpoint
CREATE INDEX `note_writes_batch` ON `note_writes` (`batch_id`);--> statement-breakpoint
CREATE INDEX `note_writes_entities` ON `note_writes` (`number`) WHERE makes_entity = 1;--> statement-breakpoint
CREATE TABLE `packets` (
	`id` text PRIMARY KEY NOT NULL,
	`reader_id` text NOT NULL,
	`context_version` integer NOT NULL,
	`built_at` text NOT NULL,
	`sources` text NOT NULL,
	FOREIGN KEY (`id`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`reader_id`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE TABLE `effects` (
	`id` text PRIMARY KEY NOT NULL,
	`task_id` text NOT NULL,
	`claim_id` text NOT NULL,
	`context_version` integer NOT NULL,
	`effect` text NOT NULL,
	`state` text NOT NULL,
	`requested_by` text NOT NULL,
	`requested_at` text NOT NULL,
	`decided_by` text,
	`decided_at` text,
	`authenticated_by` text,
	`grant_id` text,
	`expires_at` text,
	`used_in_claim` text,
	`used_at` text,
	`target` text NOT NULL,
	`comment` text,
	`summary` text NOT NULL,
	FOREIGN KEY (`task_id`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`claim_id`) REFERENCES `claims`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`requested_by`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`decided_by`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`grant_id`) REFERENCES `grants`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "effect_state_is_known" CHECK(("effects"."state" = 'pending' or "effects"."state" = 'approved' or "effects"."state" = 'declined' or "effects"."state" = 'used' or "effects"."state" = 'withdrawn')),
	CONSTRAINT "used_effect_was_approved" CHECK("effects"."state" <> 'used' or ("effects"."decided_by" is not null and "effects"."used_at" is not null))
) STRICT;
--> statement-breakpoint
CREATE INDEX `effects_task` ON `effects` (`task_id`);--> statement-breakpoint
CREATE INDEX `effects_claim` ON `effects` (`claim_id`);--> statement-breakpoint
CREATE INDEX `effects_pending` ON `effects` (`requested_at`) WHERE state = 'pending';--> statement-breakpoint
CREATE TABLE `assertions` (
	`id` text PRIMARY KEY NOT NULL,
	`passkey_id` text NOT NULL,
	`correlation_id` text NOT NULL,
	`origin` text NOT NULL,
	`created_at` text NOT NULL,
	`statement` text NOT NULL,
	`response` text NOT NULL,
	FOREIGN KEY (`passkey_id`) REFERENCES `passkeys`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE TABLE `passkeys` (
	`id` text PRIMARY KEY NOT NULL,
	`participant_id` text NOT NULL,
	`credential_id` text NOT NULL,
	`public_key` text NOT NULL,
	`counter` integer NOT NULL,
	`label` text NOT NULL,
	`created_at` text NOT NULL,
	`last_used_at` text,
	`ends_at` text,
	`lost` integer NOT NULL,
	FOREIGN KEY (`participant_id`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `passkeys_credentialId_unique` ON `passkeys` (`credential_id`);--> statement-breakpoint
CREATE INDEX `passkeys_participant` ON `passkeys` (`participant_id`);--> statement-breakpoint
CREATE TABLE `batches` (
	`number` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`kind` text NOT NULL,
	`message_id` text,
	`created_by` text NOT NULL,
	`created_at` text NOT NULL,
	`undone_at` text,
	`title` text NOT NULL,
	`steps` text NOT NULL,
	`message_before` text,
	FOREIGN KEY (`message_id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`created_by`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `batches_id_unique` ON `batches` (`id`);--> statement-breakpoint
CREATE INDEX `batches_message` ON `batches` (`message_id`);--> statement-breakpoint
CREATE INDEX `batches_kind` ON `batches` (`kind`,`undone_at`);--> statement-breakpoint
CREATE TABLE `corrections` (
	`id` text PRIMARY KEY NOT NULL,
	`message_id` text NOT NULL,
	`field` text NOT NULL,
	`was` text,
	`became` text NOT NULL,
	`created_at` text NOT NULL,
	FOREIGN KEY (`message_id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `corrections_message` ON `corrections` (`message_id`,`field`);--> statement-breakpoint
CREATE INDEX `corrections_alike` ON `corrections` (`field`,`became`);--> statement-breakpoint
CREATE INDEX `corrections_made` ON `corrections` (`created_at`);--> statement-breakpoint
CREATE TABLE `inbox_items` (
	`number` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`id` text NOT NULL,
	`title` text NOT NULL,
	`domain` text NOT NULL,
	`project_key` text,
	`tags` text NOT NULL,
	`sensitivity` integer NOT NULL,
	`note_refs` text NOT NULL,
	`source_refs` text NOT NULL,
	`priority` text NOT NULL,
	`due_on` text,
	`created_by` text NOT NULL,
	`last_changed_by` text NOT NULL,
	`created_at` text NOT NULL,
	`updated_at` text NOT NULL,
	`version` integer NOT NULL,
	`stage` text NOT NULL,
	`message_id` text,
	`case_id` text,
	`task_id` text,
	`question` text,
	`summary` text NOT NULL,
	FOREIGN KEY (`created_by`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`last_changed_by`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`message_id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`case_id`) REFERENCES `cases`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`task_id`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "inbox_stage_is_known" CHECK(("inbox_items"."stage" = 'unfiled' or "inbox_items"."stage" = 'captured' or "inbox_items"."stage" = 'shaping' or "inbox_items"."stage" = 'someday' or "inbox_items"."stage" = 'filed' or "inbox_items"."stage" = 'archived'))
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `inbox_items_id_unique` ON `inbox_items` (`id`);--> statement-breakpoint
CREATE INDEX `inbox_items_stage` ON `inbox_items` (`stage`);--> statement-breakpoint
CREATE INDEX `inbox_items_case` ON `inbox_items` (`case_id`);--> statement-breakpoint
CREATE INDEX `inbox_items_task` ON `inbox_items` (`task_id`);--> statement-breakpoint
CREATE INDEX `inbox_items_message` ON `inbox_items` (`message_id`);--> statement-breakpoint
CREATE TABLE `messages` (
	`number` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`channel` text NOT NULL,
	`key` text NOT NULL,
	`thread` text NOT NULL,
	`occurred_at` text NOT NULL,
	`state` text NOT NULL,
	`domain` text NOT NULL,
	`sensitivity` integer NOT NULL,
	`case_id` text,
	`opened_case_id` text,
	`task_ids` text NOT NULL,
	`source_note` text,
	`entity_notes` text NOT NULL,
	`created_by` text NOT NULL,
	`created_at` text NOT NULL,
	`title` text NOT NULL,
	`item` text NOT NULL,
	`plan` text,
	FOREIGN KEY (`case_id`) REFERENCES `cases`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`opened_case_id`) REFERENCES `cases`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`created_by`) REFERENCES `participants`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "message_state_is_known" CHECK(("messages"."state" = 'applied' or "messages"."state" = 'proposed' or "messages"."state" = 'inbox' or "messages"."state" = 'declined' or "messages"."state" = 'undone')),
	CONSTRAINT "proposal_has_plan" CHECK(("messages"."state" = 'proposed') = ("messages"."plan" is not null))
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `messages_id_unique` ON `messages` (`id`);--> statement-breakpoint
CREATE UNIQUE INDEX `messages_once` ON `messages` (`channel`,`key`);--> statement-breakpoint
CREATE INDEX `messages_thread` ON `messages` (`thread`) WHERE case_id is not null;--> statement-breakpoint
CREATE INDEX `messages_case` ON `messages` (`case_id`);--> statement-breakpoint
CREATE INDEX `messages_opened` ON `messages` (`opened_case_id`);--> statement-breakpoint
CREATE INDEX `messages_occurred` ON `messages` (`channel`,`occurred_at`);--> statement-breakpoint
CREATE INDEX `messages_filed` ON `messages` (`created_at`);--> statement-breakpoint
CREATE INDEX `messages_proposed` ON `messages` (`number`) WHERE state = 'proposed';--> statement-breakpoint
CREATE TABLE `rules` (
	`id` text PRIMARY KEY NOT NULL,
	`state` text NOT NULL,
	`when` text NOT NULL,
	`then` text NOT NULL,
	`created_at` text NOT NULL
) STRICT;
--> statement-breakpoint
CREATE TABLE `absences` (
	`back_at` text PRIMARY KEY NOT NULL,
	`left_at` text NOT NULL
) STRICT;
--> statement-breakpoint
CREATE TABLE `appointments` (
	`id` text PRIMARY KEY NOT NULL,
	`kind` text NOT NULL,
	`state` text NOT NULL,
	`domain` text NOT NULL,
	`sensitivity` integer NOT NULL,
	`case_id` text,
	`uid` text NOT NULL,
	`last_on` text,
	`message_id` text,
	`preparation_id` text,
	`exported` integer NOT NULL,
	`title` text NOT NULL,
	`place` text,
	`people` text NOT NULL,
	`schedule` text,
	`event` text,
	FOREIGN KEY (`case_id`) REFERENCES `cases`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`message_id`) REFERENCES `messages`(`id`) ON UPDATE no action ON DELETE no action,
	FOREIGN KEY (`preparation_id`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "appointment_state_is_known" CHECK(("appointments"."state" = 'planned' or "appointments"."state" = 'cancelled' or "appointments"."state" = 'archived' or "appointments"."state" = 'unconfirmed' or "appointments"."state" = 'undone')),
	CONSTRAINT "appointment_has_a_time" CHECK("appointments"."schedule" is not null or "appointments"."event" is not null)
) STRICT;
--> statement-breakpoint
CREATE INDEX `appointments_uid` ON `appointments` (`uid`);--> statement-breakpoint
CREATE INDEX `appointments_case` ON `appointments` (`case_id`);--> statement-breakpoint
CREATE INDEX `appointments_preparation` ON `appointments` (`preparation_id`);--> statement-breakpoint
CREATE INDEX `appointments_last` ON `appointments` (`last_on`);--> statement-breakpoint
CREATE INDEX `appointments_state` ON `appointments` (`state`,`last_on`);--> statement-breakpoint
CREATE TABLE `list_lines` (
	`id` text PRIMARY KEY NOT NULL,
	`case_id` text NOT NULL,
	`done` integer NOT NULL,
	`removed` integer NOT NULL,
	`heading` text NOT NULL,
	`text` text NOT NULL,
	FOREIGN KEY (`case_id`) REFERENCES `cases`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE INDEX `list_lines_case` ON `list_lines` (`case_id`);--> statement-breakpoint
CREATE INDEX `list_lines_kept` ON `list_lines` (`case_id`) WHERE removed = 0;--> statement-breakpoint
CREATE TABLE `time_entries` (
	`id` text PRIMARY KEY NOT NULL,
	`day` text NOT NULL,
	`minutes` integer NOT NULL,
	`case_id` text,
	`text` text NOT NULL,
	FOREIGN KEY (`case_id`) REFERENCES `cases`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE INDEX `time_entries_day` ON `time_entries` (`day`);--> statement-breakpoint
CREATE INDEX `time_entries_case` ON `time_entries` (`case_id`);--> statement-breakpoint
CREATE TABLE `weekly_reviews` (
	`id` text PRIMARY KEY NOT NULL,
	`form` text NOT NULL,
	`started_at` text NOT NULL,
	`finished_on` text,
	`walked` text NOT NULL,
	`offered` text NOT NULL
) STRICT;
--> statement-breakpoint
CREATE INDEX `weekly_reviews_finished` ON `weekly_reviews` (`finished_on`);--> statement-breakpoint
CREATE TABLE `weeks` (
	`id` text PRIMARY KEY NOT NULL,
	`frozen_at` text,
	`focus` text NOT NULL,
	`budgets` text NOT NULL,
	`snapshot` text
) STRICT;
--> statement-breakpoint
CREATE TABLE `bindings` (
	`id` text PRIMARY KEY NOT NULL,
	`source` text NOT NULL,
	`external_id` text NOT NULL,
	`owners` text NOT NULL,
	`counterpart` text
) STRICT;
--> statement-breakpoint
CREATE INDEX `bindings_outside` ON `bindings` (`source`,`external_id`);--> statement-breakpoint
CREATE TABLE `deliveries` (
	`id` text PRIMARY KEY NOT NULL,
	`adapter` text NOT NULL,
	`key` text NOT NULL,
	`kind` text NOT NULL,
	`task_id` text,
	`state` text NOT NULL,
	`attempts` integer NOT NULL,
	`next_at` text,
	`sent_as` text,
	`digest` text,
	`created_at` text NOT NULL,
	`at` text NOT NULL,
	`reason` text,
	FOREIGN KEY (`task_id`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action,
	CONSTRAINT "delivery_state_is_known" CHECK(("deliveries"."state" = 'held' or "deliveries"."state" = 'sending' or "deliveries"."state" = 'sent' or "deliveries"."state" = 'failed' or "deliveries"."state" = 'abandoned' or "deliveries"."state" = 'unknown' or "deliveries"."state" = 'suppressed'))
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `deliveries_once` ON `deliveries` (`adapter`,`key`);--> statement-breakpoint
CREATE INDEX `deliveries_state` ON `deliveries` (`state`);--> statement-breakpoint
CREATE INDEX `deliveries_at` ON `deliveries` (`at`);--> statement-breakpoint
CREATE INDEX `deliveries_task` ON `deliveries` (`task_id`);--> statement-breakpoint
CREATE TABLE `findings` (
	`id` text PRIMARY KEY NOT NULL,
	`key` text NOT NULL,
	`rule` text NOT NULL,
	`state` text NOT NULL,
	`needs_owner` integer NOT NULL,
	`source` text NOT NULL,
	`subject` text NOT NULL,
	`card_ids` text NOT NULL,
	`rests_on` text NOT NULL,
	`caused_by` text,
	`created_at` text NOT NULL,
	`acknowledged_at` text,
	`resolved_at` text,
	`title` text,
	`detail` text NOT NULL,
	`facts` text NOT NULL,
	CONSTRAINT "finding_state_is_known" CHECK(("findings"."state" = 'detected' or "findings"."state" = 'acknowledged' or "findings"."state" = 'resolved' or "findings"."state" = 'stale' or "findings"."state" = 'archived'))
) STRICT;
--> statement-breakpoint
CREATE UNIQUE INDEX `findings_key_unique` ON `findings` (`key`);--> statement-breakpoint
CREATE INDEX `findings_state` ON `findings` (`state`,`rule`);--> statement-breakpoint
CREATE INDEX `findings_calling` ON `findings` (`created_at`) WHERE state = 'detected' and needs_owner = 1;--> statement-breakpoint
CREATE TABLE `sources` (
	`id` text PRIMARY KEY NOT NULL,
	`board` text NOT NULL
) STRICT;
--> statement-breakpoint
CREATE TABLE `tallies` (
	`day` text NOT NULL,
	`name` text NOT NULL,
	`count` integer NOT NULL,
	PRIMARY KEY(`day`, `name`)
) STRICT;
--> statement-breakpoint
CREATE TABLE `import_marks` (
	`id` text PRIMARY KEY NOT NULL,
	`task_id` text NOT NULL,
	FOREIGN KEY (`task_id`) REFERENCES `tasks`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;
--> statement-breakpoint
CREATE INDEX `import_marks_task` ON `import_marks` (`task_id`);--> statement-breakpoint
CREATE TABLE `imports` (
	`id` text PRIMARY KEY NOT NULL,
	`place` text NOT NULL,
	`done` integer NOT NULL,
	`total` integer NOT NULL,
	FOREIGN KEY (`id`) REFERENCES `batches`(`id`) ON UPDATE no action ON DELETE no action
) STRICT;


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
  INSERT INTO card_counts VALUES ('case', new.lane, new.domain, new.sensitivity, new.priority, 1)
    ON CONFLICT DO UPDATE SET count = count + 1;
  INSERT INTO note_links (card_id, path) SELECT DISTINCT new.id, value ->> 'path' FROM json_each(new.note_refs);
END;

CREATE TRIGGER cases_recount AFTER UPDATE OF lane, domain, sensitivity, priority ON cases
BEGIN
  UPDATE card_counts SET count = count - 1
    WHERE kind = 'case' AND state = old.lane AND domain = old.domain
      AND sensitivity = old.sensitivity AND priority = old.priority;
  INSERT INTO card_counts VALUES ('case', new.lane, new.domain, new.sensitivity, new.priority, 1)
    ON CONFLICT DO UPDATE SET count = count + 1;
END;

CREATE TRIGGER cases_relink AFTER UPDATE OF note_refs ON cases
BEGIN
  DELETE FROM note_links WHERE card_id = old.id;
  INSERT INTO note_links (card_id, path) SELECT DISTINCT new.id, value ->> 'path' FROM json_each(new.note_refs);
END;

CREATE TRIGGER tasks_derive AFTER INSERT ON tasks
BEGIN
  INSERT INTO card_counts VALUES ('task', new.status, new.domain, new.sensitivity, new.priority, 1)
    ON CONFLICT DO UPDATE SET count = count + 1;
  INSERT INTO note_links (card_id, path) SELECT DISTINCT new.id, value ->> 'path' FROM json_each(new.note_refs);
END;

CREATE TRIGGER tasks_recount AFTER UPDATE OF status, domain, sensitivity, priority ON tasks
BEGIN
  UPDATE card_counts SET count = count - 1
    WHERE kind = 'task' AND state = old.status AND domain = old.domain
      AND sensitivity = old.sensitivity AND priority = old.priority;
  INSERT INTO card_counts VALUES ('task', new.status, new.domain, new.sensitivity, new.priority, 1)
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
