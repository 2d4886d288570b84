/** The notes in the demo's vault, by path. All the people and companies in them are invented. */
export const DEMO_NOTES: Record<string, string> = {
  "Projects/Tidewater website.md": `---
type: project
client: "[[Tidewater Ferries]]"
---
A new timetable and booking site for [[Tidewater Ferries]], due before the summer season.

## Now
- The timetable page is built, and waits for review.
- Hosting moves after the cut-over is rehearsed. See [[Hosting options#Recommendation]].

## Decisions
| Question | Decision |
|---|---|
| Languages | English and Welsh at launch |
| Payments | Keep the present provider |

## Log
- Kick-off with [[Marisol Example]]. She wants times readable on a phone in the rain.
`,
  "Projects/Kitchen.md": `---
type: project
budget: 9000
tags: [home]
---
Replace the worktops and the oven, and keep the cupboards.

## Now
Waiting for a quote from [[Tobias Sample]].

> [!warning] Before ordering
> The window wall is ==not square==, so measure it at both ends.

## Measurements
| Run | Length |
|---|---|
| Window wall | 3,120 mm |
| Oven wall | 2,400 mm |

## Shortlist
- [x] Oak, oiled
- [ ] Recycled glass

## To do
- [ ] Ask for a sample of the glass
- [ ] Read up on [[Induction hobs]]
`,
  "Resources/Hosting options.md": `## Sources
- The price lists of Examplecloud, Placeholder Hosting and Samplestack
- Last August's traffic figures from [[Tidewater Ferries]]

## Recommendation
**Placeholder Hosting**, on its middle plan. It is the only one whose price holds through the August peak.

The doubt: its backups are daily, so up to a day of bookings could be lost.

## To decide
Whether to pay a fifth more for hourly backups.
`,
  "Resources/Energy tariffs.md": `## Comparison
| Supplier | A year | Fixed for |
|---|---|---|
| Fictional Power | 1,410 | 12 months |
| Madeup Energy | 1,385 | 24 months |

## Recommendation
Fictional Power. The other saves 25 a year, and charges 150 to leave.
`,
  "People/Marisol Example.md": `---
type: person
email: marisol@tidewater.example
---
Runs operations at [[Tidewater Ferries]]. Prefers a call to a long mail.
`,
  "People/Tobias Sample.md": `---
type: person
email: tobias@joinery.example
birthday: 1981-01-04
---
The joiner for the [[Kitchen]]. He is in the workshop on Fridays.
`,
  "Areas/Tidewater Ferries.md": "An imaginary ferry company with three boats and one very old website.\n",
};
