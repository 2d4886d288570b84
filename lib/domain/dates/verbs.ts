/** Verbs that start a to-do. A day before one is its date ("Monday order toner"), and not part of a name. */
export const TODO_VERBS = new Set(
  `add adjust advise agree amend answer apply approve archive arrange ask assemble attach back bake book bring
  buy call cancel cash catch change charge chase check choose circulate claim clean clear close collect
  compare compile complete compress confirm contact convert cook copy correct create cut decide defrost delete
  deliver deposit design dig discuss do double-check download draft draw drop e-mail edit email empty export
  feed fetch figure file fill finalise finalize find finish fix follow forward get give go grab hand hang help
  hire hoover include insert install investigate invite invoice iron label learn let liaise list lock log look
  mail make measure meet mend message mop move mow notify nudge order organise organize outline pack paint pay
  phone pick ping plan post practise prepare print proof proofread provide publish push put quote re-send
  reach read rebook reconcile record recycle redo redraw refund register remind remove rename renew reorder
  repair replace reply report reprint request reschedule research resend reserve resize respond return review
  revise rewrite ring rsvp run save scan schedule sell send service set settle share ship sign sketch sort
  speak start stop submit swap sweep switch take talk tell test text thank tidy top transfer translate try
  turn tweak unpack update upload vacuum verify visit walk wash water work wrap write`.split(/\s+/),
);
