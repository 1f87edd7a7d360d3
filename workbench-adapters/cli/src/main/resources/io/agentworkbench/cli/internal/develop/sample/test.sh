. ./shipping.sh
count=0
failed=0

# expect FEE SUBTOTAL DISCOUNT NAME
expect() {
  count=$((count + 1))
  fee=$(shipping_fee "$2" "$3")
  if [ "$fee" = "$1" ]; then
    echo "ok $count - $4"
  else
    echo "not ok $count - $4"
    failed=1
  fi
  echo "# order $2, discount $3 ships for $fee"
}

expect 499 1200 0 "a small order pays the flat fee"
expect 0 0 0 "an empty order pays nothing"
echo "1..$count"
exit "$failed"
