export type Call = (name: any, input?: any) => Promise<any>;

/** A Docket to tour, over HTTP or in this process. Its vault holds `TOUR_NOTES`. */
export interface Place {
  url: string;
  vault: string;
  /** Where the tour may leave files. */
  folder: string;
  /** Signed in as a browser is. */
  owner: Call;
  nobody: Call;
  withToken(token: string): Call;
  signIn(name?: string): Promise<Call>;
}

/** `lap` makes names and texts new, so that a tour can be taken again. */
export type Leg = (place: Place, lap: number) => Promise<void>;

export const TOUR_NOTES = {
  "Plan.md": "## Now\n- [ ] Call [[Plan]] [[Gone]]",
  "Ada.md": "---\nbirthday: 1992-02-29\n---\n",
  "a.svg": "<svg><script/></svg>",
};
