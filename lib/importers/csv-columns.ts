import { folded } from "@/lib/domain/importing/words";
import { keysOf } from "@/lib/domain/values";

/** The headings that each field goes by, the surest first. */
const HEADINGS = {
  title:
    "title,task name,task title,task,content,summary,subject,name,to do,todo,item,action,action item,titel,aufgabe,titre,tache,titulo,tarea,tasks,issue",
  id: "id,issue key,key,task id,issue id,identifier",
  body: "description,notes,note,details,body,beschreibung,notizen",
  status: "status,state,statut,estado",
  priority: "priority,prio,prioritat,priorite,prioridad",
  due: "deadline,due date,due,duedate,due on,due at,due by,fallig,fallig am,falligkeit,echeance,date,datum",
  planned: "planned,planned on,planned date,scheduled,do date",
  created: "created,created at,created on,created date,date created",
  completed:
    "completed,completed at,completed on,completed date,date completed,done,complete,resolved,erledigt",
  cancelled: "canceled,cancelled",
  archived: "archived",
  tags: "labels,tags,label,tag",
  project: "project,project name,projects,projekt",
  parent: "parent issue,parent,parent id,parent task",
  dependsOn: "blocked by,depends on,dependencies",
};

export type Field = keyof typeof HEADINGS;

/** Where each field stands in a row. */
export type Columns = Partial<Record<Field, number>>;

export function columnsIn(header: string[], titleColumn: string | undefined): Columns {
  // A heading may explain itself, as in "Due (dd/mm/yyyy)".
  const names = header.map((name) => folded(name.slice(0, 100).replace(/(?<=\S)\s*\(.*\)\s*$/, "")));
  const columns: Columns = {};
  for (const field of keysOf(HEADINGS)) {
    const found =
      field === "title" && titleColumn !== undefined
        ? [header.findIndex((name) => folded(name) === folded(titleColumn))]
        : HEADINGS[field].split(",").map((name) => names.indexOf(name));
    const place = found.find((at) => at >= 0 && at !== columns.title);
    if (place !== undefined) columns[field] = place;
  }
  return columns;
}
