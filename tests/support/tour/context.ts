export type OperationCaller = (name: any, input?: any) => Promise<any>;

/** A Docket to tour, over HTTP or in this process. Its vault holds `TOUR_NOTES`. */
export interface TourContext {
  url: string;
  vault: string;
  /** Where the tour may leave files. */
  folder: string;
  /** Signed in as a browser is. */
  owner: OperationCaller;
  nobody: OperationCaller;
  withToken(token: string): OperationCaller;
  signIn(name?: string): Promise<OperationCaller>;
}

/** `lap` makes names and texts new, so that a tour can be taken again. */
export type TourStep = (place: TourContext, lap: number) => Promise<void>;

export const TOUR_NOTES = {
  "Plan.md": "## Now\n- [ ] Call [[Plan]] [[Gone]]",
  "Ada.md": "---\nbirthday: 1992-02-29\n---\n",
  "a.svg": "<svg><script/></svg>",
};
