import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { listProducts, type Product } from "./api";
import { formatCents } from "./money";

function Catalogue() {
  const [products, setProducts] = useState<Product[]>([]);
  useEffect(() => void listProducts().then(setProducts), []);
  return (
    <ul>
      {products.map((product) => (
        <li key={product.id}>
          {product.name}: {formatCents(product.price_cents)}
        </li>
      ))}
    </ul>
  );
}

createRoot(document.getElementById("root")!).render(<Catalogue />);
