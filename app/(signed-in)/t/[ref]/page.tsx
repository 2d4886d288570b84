import { CardPage } from "@/components/card/card";

// The card component sets the page title once the browser has loaded the card.
export const metadata = { title: null };

export default async function Page({ params }: { params: Promise<{ ref: string }> }) {
  return <CardPage kind="task" cardRef={(await params).ref} />;
}
