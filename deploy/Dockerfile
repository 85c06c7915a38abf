# Build it from the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim
COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt /source \
    && rm -r /source \
    && useradd --create-home shopkb \
    && install -d -o shopkb /backups
USER shopkb
WORKDIR /home/shopkb
EXPOSE 8000
ENTRYPOINT ["shopkb"]
CMD ["serve", "web", "--host", "0.0.0.0"]
