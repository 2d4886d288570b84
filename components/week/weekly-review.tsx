"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { Circle, CircleCheck, CircleMinus, Compass } from "lucide-react";
import { INPUT_LIMITS } from "@/lib/contracts/limits";
import type { OperationInput } from "@/lib/contracts/operations";
import type { WeeklyReviewView } from "@/lib/contracts/views/agenda";
import { WEEKLY_REVIEW_STEPS, type WeeklyReviewStep } from "@/lib/domain/agenda/weekly-review";
import { WithCardSheet } from "../card/sheet";
import { useApiQuery } from "../data/queries";
import { useDomain, useCan, useToday, useUrlChoice } from "../data/session";
import { setQueryParams } from "../data/urls";
import { useApiMutation } from "../data/use-api-mutation";
import { formatOnDay } from "../labels/time";
import { Button, TextButton } from "../ui/button";
import { ButtonLink } from "../ui/link";
import { EmptyState, PageLayout, LoadingOrError } from "../ui/page";
import { STEP_TEXT, WeeklyReviewStepItems } from "./review-step";
import { WeekBoard } from "./week-board";

export function WeeklyReviewScreen() {
  const step = useUrlChoice("step", WEEKLY_REVIEW_STEPS);
  const { data, error } = useApiQuery(
    "getWeeklyReview",
    { step, domain: useDomain(), limit: INPUT_LIMITS.page },
    { placeholderData: keepPreviousData },
  );
  return (
    <WithCardSheet>
      {!data && <LoadingOrError error={error} />}
      {data &&
        (data.form && data.step ? (
          <ReviewStepPage review={data} step={data.step} />
        ) : (
          <ReviewStartPage review={data} />
        ))}
    </WithCardSheet>
  );
}

function ReviewStartPage({ review: { lastFinishedOn } }: { review: WeeklyReviewView }) {
  const act = useApiMutation();
  const today = useToday();
  const may = useCan("walkWeeklyReview");
  const isDone = lastFinishedOn === today;
  return (
    <PageLayout title="Weekly review">
      <EmptyState
        icon={isDone ? CircleCheck : Compass}
        title={isDone ? "This week’s review is done" : "Look back, and ahead"}
      >
        <p>
          {isDone
            ? "Everything has its place, and will come back by itself."
            : "Any step can be skipped, and it keeps your place if you leave. The short form is the inbox and the next two weeks."}
          {!isDone && lastFinishedOn && ` The last was ${formatOnDay(lastFinishedOn, today)}.`}
        </p>
        <div className="flex flex-wrap justify-center gap-2 text-ink">
          {isDone && (
            <ButtonLink href="/week" look="primary">
              See the week
            </ButtonLink>
          )}
          {may && (
            <Button
              look={isDone ? "quiet" : "primary"}
              onClick={() => void act("walkWeeklyReview", { start: "full" })}
            >
              {isDone ? "Begin another" : "Full review"}
            </Button>
          )}
          {may && !isDone && (
            <Button onClick={() => void act("walkWeeklyReview", { start: "short" })}>Short review</Button>
          )}
        </div>
      </EmptyState>
    </PageLayout>
  );
}

function ReviewStepPage({ review, step }: { review: WeeklyReviewView; step: WeeklyReviewStep }) {
  const act = useApiMutation();
  const { steps, form } = review;
  const isLast = steps.every(({ key, state }) => key === step || state !== "open");
  const walk = async (input: OperationInput<"walkWeeklyReview">) => {
    if ((await act("walkWeeklyReview", input)).ok) setQueryParams({ step: null }, "replace");
  };
  const other = form === "full" ? "short" : "full";

  return (
    <div className="pb-6">
      <PageLayout
        title="Weekly review"
        lead={
          <>
            The {form} form.{" "}
            <TextButton onClick={() => void walk({ start: other })}>Switch to the {other} one</TextButton>
          </>
        }
      >
        <nav aria-label="Steps" className="flex flex-wrap gap-1">
          {steps.map(({ key, state }) => (
            <Button
              key={key}
              look="quiet"
              icon={{ open: Circle, done: CircleCheck, skipped: CircleMinus }[state]}
              aria-current={key === step ? "step" : undefined}
              aria-label={`${STEP_TEXT[key].name}${state === "open" ? "" : `, ${state}`}`}
              className="px-2! aria-[current]:bg-sunken aria-[current]:text-ink"
              onClick={() => setQueryParams({ step: key })}
            >
              {STEP_TEXT[key].name}
            </Button>
          ))}
        </nav>
        <section aria-label={STEP_TEXT[step].name} className="space-y-3">
          <div data-decides={step} className="flex flex-wrap items-center gap-2">
            <h2 aria-live="polite" className="flex-1 basis-64 text-base font-medium">
              {STEP_TEXT[step].says}
            </h2>
            <Button look="quiet" onClick={() => void walk({ skip: step })}>
              Skip this step
            </Button>
            <Button look="primary" onClick={() => void walk({ done: step })}>
              {isLast ? "Finish" : "Next step"}
            </Button>
          </div>
          {step !== "plan" && <WeeklyReviewStepItems key={step} step={step} review={review} />}
        </section>
      </PageLayout>
      {step === "plan" && (
        <div className="-mt-6 flex flex-col">
          <WeekBoard week={review.weekToPlan} />
        </div>
      )}
    </div>
  );
}
