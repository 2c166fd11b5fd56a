export type Product = { id: number; name: string; price_cents: number };

export async function listProducts(): Promise<Product[]> {
  const response = await fetch("/v1/products");
  if (!response.ok) throw new Error(`The catalogue answered ${response.status}`);
  return response.json();
}
