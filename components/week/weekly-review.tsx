"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { Circle, CircleCheck, CircleMinus, Compass } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { LIMITS } from "@/lib/contracts/limits";
import type { Input } from "@/lib/contracts/operations";
import type { WeeklyReviewView } from "@/lib/contracts/views/agenda";
import { REVIEW_STEPS, type ReviewStep } from "@/lib/domain/agenda/weekly-review";
import { CardSheet } from "../card/card";
import { OpenInPlace } from "../card/card-link";
import { useAct } from "../data/act";
import { setParams } from "../data/address";
import { useDomain, useMay, useToday } from "../data/desk";
import { useRead } from "../data/queries";
import { Button, buttonClass, TextButton } from "../ui/button";
import { Link } from "../ui/link";
import { Empty, Page, Pending } from "../ui/page";
import { sayOnDay } from "../words/time";
import { STEP_WORDS, StepItems } from "./review-step";
import { WeekBoard } from "./week-board";

export function WeeklyReview() {
  const params = useSearchParams();
  const card = params.get("card");
  const step = REVIEW_STEPS.find((key) => key === params.get("step"));
  const { data, error } = useRead(
    "getWeeklyReview",
    { step, domain: useDomain(), limit: LIMITS.page },
    { placeholderData: keepPreviousData },
  );
  return (
    <OpenInPlace value>
      {!data && <Pending error={error} />}
      {data &&
        (data.form && data.step ? <Walk review={data} step={data.step} /> : <Beginning review={data} />)}
      {card && <CardSheet cardRef={card} onClose={() => setParams({ card: null })} />}
    </OpenInPlace>
  );
}

function Beginning({ review: { lastFinishedOn } }: { review: WeeklyReviewView }) {
  const act = useAct();
  const today = useToday();
  const may = useMay("walkWeeklyReview");
  const isDone = lastFinishedOn === today;
  return (
    <Page title="Weekly review">
      <Empty
        icon={isDone ? CircleCheck : Compass}
        title={isDone ? "This week’s review is done" : "Look back, and ahead"}
      >
        <p>
          {isDone
            ? "Everything has its place, and will come back by itself."
            : "Any step can be skipped, and it keeps your place if you leave. The short form is the inbox and the next two weeks."}
          {!isDone && lastFinishedOn && ` The last was ${sayOnDay(lastFinishedOn, today)}.`}
        </p>
        <div className="flex flex-wrap justify-center gap-2 text-ink">
          {isDone && (
            <Link href="/week" className={buttonClass("primary")}>
              See the week
            </Link>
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
      </Empty>
    </Page>
  );
}

function Walk({ review, step }: { review: WeeklyReviewView; step: ReviewStep }) {
  const act = useAct();
  const { steps, form } = review;
  const isLast = steps.every(({ key, state }) => key === step || state !== "open");
  const walk = async (input: Input<"walkWeeklyReview">) => {
    if ((await act("walkWeeklyReview", input)).ok) setParams({ step: null }, "replace");
  };
  const other = form === "full" ? "short" : "full";

  return (
    <div className="pb-6">
      <Page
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
              aria-label={`${STEP_WORDS[key].name}${state === "open" ? "" : `, ${state}`}`}
              className="px-2! aria-[current]:bg-sunken aria-[current]:text-ink"
              onClick={() => setParams({ step: key })}
            >
              {STEP_WORDS[key].name}
            </Button>
          ))}
        </nav>
        <section aria-label={STEP_WORDS[step].name} className="space-y-3">
          <div className="flex flex-wrap items-center gap-2">
            <h2 aria-live="polite" className="flex-1 basis-64 text-base font-medium">
              {STEP_WORDS[step].says}
            </h2>
            <Button look="quiet" onClick={() => void walk({ skip: step })}>
              Skip this step
            </Button>
            <Button look="primary" onClick={() => void walk({ done: step })}>
              {isLast ? "Finish" : "Next step"}
            </Button>
          </div>
          {step !== "plan" && <StepItems key={step} step={step} review={review} />}
        </section>
      </Page>
      {step === "plan" && (
        <div className="-mt-6 flex flex-col">
          <WeekBoard week={review.weekToPlan} />
        </div>
      )}
    </div>
  );
}
