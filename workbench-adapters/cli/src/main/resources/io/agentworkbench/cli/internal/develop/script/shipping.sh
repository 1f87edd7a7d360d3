# Shipping fees of a small shop. All amounts are in cents.

FLAT_FEE=499
FREE_FROM=5000

# shipping_fee SUBTOTAL DISCOUNT
shipping_fee() {
  if [ "@amount@" @comparison@ "$FREE_FROM" ] || [ "$1" = 0 ]; then
    echo 0
  else
    echo "$FLAT_FEE"
  fi
}
